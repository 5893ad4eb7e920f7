// glTF's materials and the images that they use.
#pragma once

#include <vector>

#include "importer/gltf/document.h"
#include "importer/output.h"

namespace splatlight::importer::gltf {

/// Which of a mesh's attributes its material has a use for.
struct MaterialNeeds {
  std::vector<int> uv_sets{};  ///< The n of TEXCOORD_n; at most two.
  bool tangents = false;
};

struct Materials {
  std::vector<MaterialNeeds> needs;  ///< Of the file's materials, and last of the default one.
  std::vector<ImageRecipe> images;   ///< To be run once the document's views are loaded.
};

/// Adds the materials to the output's scene, and looks their images up.
Materials read_materials(Document& document, Files& files, Output& output);

}  // namespace splatlight::importer::gltf
