// One reader for each family of formats. They throw what "common/errors.h" declares.
#pragma once

#include "importer/files.h"
#include "importer/output.h"

namespace splatlight::importer {

void read_gltf(const File& main, Files& files, Output& output);
void read_obj(const File& main, Files& files, Output& output);
void read_ply(const File& main, Files& files, Output& output);
void read_stl(const File& main, Files& files, Output& output);
void read_fbx(const File& main, Files& files, Output& output);
void read_collada(const File& main, Files& files, Output& output);
void read_splatscene(const File& main, Files& files, Output& output);

}  // namespace splatlight::importer
