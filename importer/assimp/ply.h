// Assimp makes up what a truncated PLY file lacks, at whatever size its header declares. It also
// misreads blank lines, elements that it does not know, and binary data that starts with a newline.
#pragma once

#include <string>
#include <string_view>

namespace splatlight::importer::assimp {

/// The same mesh, in a form that Assimp reads correctly. Throws BadInput unless the file is whole.
std::string tidy_ply(std::string_view file);

}  // namespace splatlight::importer::assimp
