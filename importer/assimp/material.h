// From the Phong-like materials of older formats to glTF's.
#pragma once

#include <assimp/material.h>

#include "importer/assimp/textures.h"

namespace splatlight::importer::assimp {

/// Follows Blender's exporters where the formats leave the meaning open.
v1::Material convert_material(const aiMaterial& source, Textures& textures, Output& output);

}  // namespace splatlight::importer::assimp
