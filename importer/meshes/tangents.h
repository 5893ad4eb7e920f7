// The tangents that glTF asks for where a file has none: those of the MikkTSpace method, against
// which programs bake their normal maps.
#pragma once

#include "core/scene/description.h"
#include "splatlight/v1/scene.pb.h"

namespace splatlight::importer {

/// Splits the vertices at which the map is mirrored. Leaves alone a mesh that has tangents, that is
/// flat or unmapped, or that the server will refuse.
void add_tangents(Mesh& mesh, const v1::Texture& normal_map);

}  // namespace splatlight::importer
