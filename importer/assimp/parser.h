// Assimp, confined to bytes in memory.
#pragma once

#include <assimp/scene.h>

#include <memory>
#include <string>
#include <string_view>

namespace splatlight::importer::assimp {

/// Reads `file` as the format that `extension` names. Throws BadInput.
std::unique_ptr<aiScene> parse(const std::string& extension, std::string_view file);

}  // namespace splatlight::importer::assimp
