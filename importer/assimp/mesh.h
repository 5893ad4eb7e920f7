// From Assimp's meshes to ours.
#pragma once

#include <assimp/mesh.h>

#include "importer/output.h"

namespace splatlight::importer::assimp {

/// Cuts polygons into triangles, and keeps all else as it is. Throws BadInput.
Mesh convert_mesh(const aiMesh& source, Output& output);

}  // namespace splatlight::importer::assimp
