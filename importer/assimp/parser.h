// Assimp, confined to bytes in memory.
#pragma once

#include <assimp/scene.h>

#include <memory>
#include <string>
#include <string_view>

namespace splatlight::importer::assimp {

/// Reads `file` as the format that `extension` names, and cuts polygons into triangles. The first
/// other file that Assimp asks for is `companion`, whatever its name. Throws BadInput.
std::unique_ptr<aiScene> parse(const std::string& extension, std::string_view file,
                               std::string_view companion = {});

}  // namespace splatlight::importer::assimp
