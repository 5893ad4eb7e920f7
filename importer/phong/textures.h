// The images of older formats' materials, packed into the channels that glTF uses.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/output.h"

namespace splatlight::importer {

struct Map {
  std::string name;
  std::optional<std::string_view> embedded{};  ///< The image file, if the scene holds it.
  v1::Texture texture{};                       ///< All but its image.

  /// Takes them as older formats do, with v running upwards.
  void set_transform(Vec2 scale, Vec2 offset);
};

/// Looks up each image as a texture asks for it. Of two maps, at least one is present.
class Textures {
 public:
  Textures(Files& files, Output& output) : files_(files), output_(output) {}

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

  Files& files_;
  Output& output_;
  std::vector<ImageRecipe> images_;
  std::map<std::vector<std::string>, uint32_t> indices_;
};

}  // namespace splatlight::importer
