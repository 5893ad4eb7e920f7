// Any accessor over any buffer views, plain or meshopt's, is read within bounds or refused.
// Links: splatlight_formats
#include <fuzzer/FuzzedDataProvider.h>

#include <glm/mat4x4.hpp>

#include "importer/gltf/accessor.h"

namespace {

using splatlight::importer::gltf::Accessor;
using splatlight::importer::gltf::Document;

/// Mostly small, so that much is valid; sometimes anything, so that sums overflow.
template <class Integer>
Integer some(FuzzedDataProvider& input) {
  const auto small = input.ConsumeIntegral<uint8_t>();
  return small < 255 ? small : input.ConsumeIntegral<Integer>();
}

int component_type(FuzzedDataProvider& input) { return input.ConsumeIntegralInRange(5120, 5127); }

tinygltf::BufferView some_view(FuzzedDataProvider& input) {
  tinygltf::BufferView view;
  view.buffer = some<int>(input);
  view.byteOffset = some<size_t>(input);
  view.byteLength = some<size_t>(input);
  view.byteStride = some<size_t>(input);
  if (!input.ConsumeBool()) return view;
  using tinygltf::Value;
  Value::Object meshopt;
  for (const char* key : {"buffer", "byteOffset", "byteLength", "byteStride", "count"}) {
    meshopt[key] = Value(some<int>(input));
  }
  meshopt["mode"] =
      Value(std::string(input.PickValueInArray({"ATTRIBUTES", "TRIANGLES", "INDICES"})));
  meshopt["filter"] = Value(
      std::string(input.PickValueInArray({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"})));
  view.extensions["EXT_meshopt_compression"] = Value(meshopt);
  return view;
}

tinygltf::Accessor some_accessor(FuzzedDataProvider& input) {
  tinygltf::Accessor accessor;
  accessor.bufferView = some<int>(input);
  accessor.byteOffset = some<size_t>(input);
  accessor.count = some<size_t>(input);
  accessor.componentType = component_type(input);
  accessor.type =
      input.PickValueInArray({TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                              TINYGLTF_TYPE_VEC4, TINYGLTF_TYPE_MAT3, TINYGLTF_TYPE_MAT4, -1});
  accessor.normalized = input.ConsumeBool();
  accessor.sparse.isSparse = input.ConsumeBool();
  accessor.sparse.count = some<int>(input);
  accessor.sparse.indices = {some<int>(input), some<int>(input), component_type(input)};
  accessor.sparse.values = {some<int>(input), some<int>(input)};
  return accessor;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzedDataProvider input(data, size);
  Document document;
  document.model.accessors = {some_accessor(input)};
  document.model.bufferViews = {some_view(input), some_view(input)};
  document.no_view = 2;
  const std::vector<char> bytes = input.ConsumeRemainingBytes<char>();
  document.buffers = {{"", {{bytes.data(), bytes.size()}}}};
  try {
    load_views(document);
    const Accessor accessor(document, 0);
    if (accessor.size() > 1 << 16) return 0;  // Valid, and only slow.
    if (accessor.read<glm::vec3>().size() != accessor.read<glm::mat4>().size()) std::abort();
    if (accessor.read_indices().size() != accessor.size()) std::abort();
  } catch (const splatlight::BadInput&) {
  } catch (const splatlight::LimitExceeded&) {
  }
  return 0;
}
