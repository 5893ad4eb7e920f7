// From Assimp's materials to ours.
#pragma once

#include <assimp/scene.h>

#include "importer/phong/material.h"

namespace splatlight::importer::assimp {

/// Follows Blender's exporters where the formats leave the meaning open.
PhongMaterial convert_material(const aiScene& scene, const aiMaterial& source, Output& output);

}  // namespace splatlight::importer::assimp
