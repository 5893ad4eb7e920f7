// From Assimp's meshes to ours.
#pragma once

#include <assimp/mesh.h>

#include "core/scene/description.h"

namespace splatlight::importer::assimp {

/// Keeps only triangles, and merges equal vertices, which Assimp repeats for every face.
Mesh convert_mesh(const aiMesh& source, bool with_normals, bool with_colors);

}  // namespace splatlight::importer::assimp
