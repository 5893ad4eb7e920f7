// What Assimp leaves undone for FBX files.
#pragma once

#include <assimp/scene.h>

#include <glm/mat4x4.hpp>
#include <memory>
#include <string_view>

namespace splatlight::importer::assimp {

/// Throws BadInput.
std::unique_ptr<aiScene> read_fbx(std::string_view file);

/// Turns the file's axes to +Y up, and its unit to the metre.
glm::dmat4 fbx_axes_and_unit(const aiScene& scene);

}  // namespace splatlight::importer::assimp
