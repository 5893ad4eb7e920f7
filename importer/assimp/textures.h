// The images of Assimp's materials, packed into the channels that glTF uses.
#pragma once

#include <assimp/scene.h>

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/output.h"

namespace splatlight::importer::assimp {

struct Map {
  std::string name;
  v1::Texture texture;  ///< All but its image.
};

/// The material's first map of any of these types.
std::optional<Map> find_map(const aiMaterial& material, std::initializer_list<aiTextureType> types);

/// Looks up each image as a texture asks for it. Of two maps, at least one is present.
class Textures {
 public:
  Textures(const aiScene& scene, Files& files, Output& output)
      : scene_(scene), files_(files), output_(output) {}

  v1::Texture plain(const Map& map);
  v1::Texture normals(const Map& map);
  v1::Texture color_with_opacity(const std::optional<Map>& color, const Map& opacity);
  v1::Texture metallic_roughness(const std::optional<Map>& metallic,
                                 const std::optional<Map>& roughness);

  [[nodiscard]] const std::vector<ImageRecipe>& images() const { return images_; }

 private:
  /// Of one white pixel, if there is no map.
  ImageRecipe recipe(const std::optional<Map>& map);
  /// Textures with the same `key` share an image.
  v1::Texture share(const Map& map, const std::vector<std::string>& key, ImageRecipe recipe);

  const aiScene& scene_;
  Files& files_;
  Output& output_;
  std::vector<ImageRecipe> images_;
  std::map<std::vector<std::string>, uint32_t> indices_;
};

}  // namespace splatlight::importer::assimp
