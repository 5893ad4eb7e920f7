// One reader for each family of formats. They throw what "server/errors.h" declares.
#pragma once

#include "server/import/files.h"
#include "server/import/output.h"

namespace splatlight::importer {

void read_gltf(const File& main, Files& files, Output& output);
/// OBJ, PLY, STL, FBX and COLLADA.
void read_with_assimp(const File& main, Files& files, Output& output);
void read_splatscene(const File& main, Files& files, Output& output);

}  // namespace splatlight::importer
