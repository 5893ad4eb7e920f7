// From a glTF primitive to a triangle mesh.
#pragma once

#include <vector>

#include "core/scene/description.h"
#include "importer/gltf/document.h"
#include "importer/gltf/materials.h"

namespace splatlight::importer::gltf {

struct Deformation {
  std::vector<double> morph_weights;
  std::vector<glm::mat4> joints{};  ///< Empty: no skin.
};

/// Points and lines have no area to render.
bool has_triangles(const tinygltf::Primitive& primitive);

Mesh read_primitive(const Document& document, const tinygltf::Primitive& primitive,
                    const MaterialNeeds& needs, const Deformation& deformation);

}  // namespace splatlight::importer::gltf
