// KHR_draco_mesh_compression.
#include <draco/compression/decode.h>

#include "importer/gltf/document.h"
#include "importer/gltf/properties.h"

namespace splatlight::importer::gltf {
namespace {

/// Points an accessor at new bytes, of its own type but with the count that Draco found.
char* redirect(Document& document, tinygltf::Accessor& accessor, size_t count, size_t stride) {
  std::string& bytes = document.decoded.emplace_back(count * stride, '\0');
  accessor.bufferView = static_cast<int>(document.views.size());
  accessor.byteOffset = 0;
  accessor.count = count;
  document.views.push_back({bytes, stride});
  return bytes.data();
}

int component_type(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8:
      return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16:
      return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_UINT32:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32:
      return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default:
      fail("Draco data holds a kind of number that glTF lacks");
  }
}

}  // namespace

void decode_draco(Document& document, const tinygltf::Primitive& primitive) {
  const Properties extension(primitive.extensions, "KHR_draco_mesh_compression");
  if (!extension) return;
  const auto packed = at(document.views, extension["bufferView"].integer(), "buffer view").bytes;
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  const auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!result.ok()) fail("Draco data is damaged: {}", result.status().error_msg());
  const draco::Mesh& mesh = *result.value();

  tinygltf::Accessor& indices = at(document.model.accessors, primitive.indices, "accessor");
  indices.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  char* faces = redirect(document, indices, size_t{3} * mesh.num_faces(), sizeof(uint32_t));
  for (draco::FaceIndex i(0); i < mesh.num_faces(); ++i) {
    std::memcpy(faces + i.value() * sizeof(draco::Mesh::Face), &mesh.face(i),
                sizeof(draco::Mesh::Face));
  }
  for (const auto& [name, index] : primitive.attributes) {
    const Properties id = extension["attributes"][name];
    if (!id) continue;
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.integer());
    if (attribute == nullptr) fail("Draco data lacks the attribute {}", name);
    tinygltf::Accessor& accessor = at(document.model.accessors, index, "accessor");
    accessor.componentType = component_type(attribute->data_type());
    const size_t stride = attribute->byte_stride();
    char* values = redirect(document, accessor, mesh.num_points(), stride);
    for (draco::PointIndex i(0); i < mesh.num_points(); ++i) {
      attribute->GetMappedValue(i, values + i.value() * stride);
    }
  }
}

}  // namespace splatlight::importer::gltf
