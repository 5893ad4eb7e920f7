// Buffer views, plain or compressed with EXT_meshopt_compression.
#include <meshoptimizer.h>

#include "importer/gltf/document.h"
#include "importer/gltf/properties.h"

namespace splatlight::importer::gltf {
namespace {

/// Meshopt spends at least two bits on sixteen bytes.
constexpr size_t kBestCompression = 64;

std::string_view slice(const Document& document, int buffer, size_t offset, size_t length) {
  const File& file = at(document.buffers, buffer, "buffer");
  if (offset > file.bytes->size() || length > file.bytes->size() - offset) {
    fail("buffer {} is truncated: it has {} bytes, and a view wants {} from byte {}",
         file.name.empty() ? std::to_string(buffer) : "'" + file.name + "'", file.bytes->size(),
         length, offset);
  }
  return file.bytes->substr(offset, length);
}

// Meshoptimizer asserts what these two check.
bool decompress(const std::string& mode, std::string_view packed, char* data, size_t count,
                size_t stride) {
  const auto* source = reinterpret_cast<const unsigned char*>(packed.data());
  if (mode == "ATTRIBUTES" && stride % 4 == 0 && stride <= 256) {
    return meshopt_decodeVertexBuffer(data, count, stride, source, packed.size()) == 0;
  }
  if (stride != 2 && stride != 4) return false;
  if (mode == "TRIANGLES" && count % 3 == 0) {
    return meshopt_decodeIndexBuffer(data, count, stride, source, packed.size()) == 0;
  }
  return mode == "INDICES" &&
         meshopt_decodeIndexSequence(data, count, stride, source, packed.size()) == 0;
}

bool unfilter(const std::string& filter, char* data, size_t count, size_t stride) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(data, count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(data, count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(data, count, stride);
  } else {
    return filter.empty() || filter == "NONE";
  }
  return true;
}

std::string_view decode_meshopt(Document& document, const Properties& meshopt) {
  const std::string_view packed =
      slice(document, meshopt["buffer"].integer(), meshopt["byteOffset"].integer(0),
            meshopt["byteLength"].integer(0));
  const int count = meshopt["count"].integer();
  const int stride = meshopt["byteStride"].integer();
  if (count > 0 && stride > 0 && size_t{1} * count * stride <= packed.size() * kBestCompression) {
    std::string& bytes = document.decoded.emplace_back(size_t{1} * count * stride, '\0');
    if (decompress(meshopt["mode"].text(), packed, bytes.data(), count, stride) &&
        unfilter(meshopt["filter"].text(), bytes.data(), count, stride)) {
      return bytes;
    }
  }
  fail("the meshopt data of buffer view {} is damaged", document.views.size());
}

}  // namespace

void load_views(Document& document) {
  for (const tinygltf::BufferView& view : document.model.bufferViews) {
    const Properties meshopt(view.extensions, "EXT_meshopt_compression");
    document.views.push_back({meshopt
                                  ? decode_meshopt(document, meshopt)
                                  : slice(document, view.buffer, view.byteOffset, view.byteLength),
                              view.byteStride});
  }
  for (Document::Source& image : document.images) {
    if (image.uri.empty()) image.bytes = at(document.views, image.view, "buffer view").bytes;
  }
  document.views.emplace_back();  // `no_view`
}

}  // namespace splatlight::importer::gltf
