#include "importer/gltf/accessor.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace splatlight::importer::gltf {
namespace {

/// An accessor without a view costs its file nothing, whatever its size.
constexpr size_t kMaxCountWithoutView = size_t{1} << 24;

/// Calls `use` with a value of the C++ type that `component_type` stands for.
auto with_type(int component_type, auto use) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return use(int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return use(uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return use(int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return use(uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return use(uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return use(float{});
    default:
      fail("accessors cannot have the component type {}", component_type);
  }
}

template <class Number, class Stored>
Number load(const char* address, bool normalized) {
  Stored stored{};
  std::memcpy(&stored, address, sizeof(Stored));
  if constexpr (std::is_integral_v<Number> && !std::is_unsigned_v<Stored>) {
    fail("indices must be unsigned integers");
  } else if constexpr (std::is_floating_point_v<Number> && std::is_integral_v<Stored>) {
    const auto value = static_cast<float>(stored);
    constexpr auto kLargest = static_cast<float>(std::numeric_limits<Stored>::max());
    return normalized ? std::max(value / kLargest, -1.F) : value;
  } else {
    return stored;
  }
}

}  // namespace

Accessor::Accessor(const Document& document, int index) : index_(index) {
  const tinygltf::Accessor& accessor = at(document.model.accessors, index, "accessor");
  const auto view = [&](int i) { return at(document.views, i, "buffer view"); };
  width_ = tinygltf::GetNumComponentsInType(accessor.type);
  if (width_ < 1) fail("accessor {} has no known type", index);
  normalized_ = accessor.normalized;
  if (accessor.bufferView != document.no_view) {
    dense_ = locate(view(accessor.bufferView), accessor.byteOffset, accessor.count,
                    accessor.componentType, width_);
  } else if (accessor.count <= kMaxCountWithoutView) {
    dense_.count = accessor.count;
  } else {
    throw LimitExceeded(
        fmt::format("accessor {} has {} elements and no buffer view; the limit is {}", index,
                    accessor.count, kMaxCountWithoutView));
  }
  if (const auto& sparse = accessor.sparse; sparse.isSparse) {
    sparse_indices_ = locate(view(sparse.indices.bufferView), sparse.indices.byteOffset,
                             sparse.count, sparse.indices.componentType, 1);
    sparse_values_ = locate(view(sparse.values.bufferView), sparse.values.byteOffset, sparse.count,
                            accessor.componentType, width_);
  }
}

Accessor::Run Accessor::locate(const Document::View& view, size_t offset, size_t count,
                               int component_type, int width) const {
  if (count == 0) return {};
  const size_t element = width * with_type(component_type, [](auto type) { return sizeof(type); });
  const size_t stride = view.stride != 0 ? view.stride : element;
  const size_t bytes = view.bytes.size();
  if (stride < element) fail("accessor {} has elements wider than its view's stride", index_);
  if (offset > bytes || element > bytes - offset ||
      count - 1 > (bytes - offset - element) / stride) {
    fail("accessor {} has {} elements, which run past the end of its buffer view", index_, count);
  }
  return {view.bytes.data() + offset, count, stride, component_type};
}

template <class Number>
void Accessor::read_into(Number* numbers, int width) const {
  const int shared_width = std::min(width, width_);
  const auto copy = [&](const Run& run, auto place_of) {
    if (run.first == nullptr) return;
    with_type(run.component_type, [&]<class Stored>(Stored) {
      for (size_t i = 0; i < run.count; ++i) {
        Number* element = numbers + place_of(i) * width;
        const char* source = run.first + i * run.stride;
        for (int k = 0; k < shared_width; ++k) {
          element[k] = load<Number, Stored>(source + k * sizeof(Stored), normalized_);
        }
      }
    });
  };
  if (dense_.first == nullptr) {
    for (size_t i = 0; i < size(); ++i) std::fill_n(numbers + i * width, shared_width, Number{0});
  }
  copy(dense_, [](size_t i) { return i; });
  copy(sparse_values_, [&](size_t i) {
    const size_t place = with_type(sparse_indices_.component_type, [&]<class Stored>(Stored) {
      return load<uint32_t, Stored>(sparse_indices_.first + i * sparse_indices_.stride, false);
    });
    if (place >= size()) fail("accessor {} has a sparse index {} of {}", index_, place, size());
    return place;
  });
}

template void Accessor::read_into(float*, int) const;

std::vector<uint32_t> Accessor::read_indices() const {
  std::vector<uint32_t> indices(size());
  read_into(indices.data(), 1);
  return indices;
}

}  // namespace splatlight::importer::gltf
