// Assimp makes up what a truncated PLY or STL file lacks, at whatever size its header declares.
#pragma once

#include <string_view>

namespace splatlight::importer::assimp {

/// These throw BadInput if the file holds less than it promises.
void check_ply_complete(std::string_view file);
void check_stl_complete(std::string_view file);

}  // namespace splatlight::importer::assimp
