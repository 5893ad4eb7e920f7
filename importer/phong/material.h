// From the Phong-like materials of older formats to glTF's.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/phong/textures.h"

namespace splatlight::importer {

struct PhongMaterial {
  std::string name;
  Rgb diffuse{0.6F};
  Rgb specular{0.5F};
  Rgb emission{0};
  float roughness = 1;
  float metallic = 0;
  float opacity = 1;
  std::optional<float> glass_ior;  ///< Makes it solid glass.
  float normal_scale = 1;
  std::optional<Map> color_map, opacity_map, metallic_map, roughness_map, emission_map,
      specular_map, normal_map;
};

/// Adds materials to the output's scene, and looks their images up.
class PhongMaterials {
 public:
  PhongMaterials(Files& files, Output& output) : textures_(files, output), output_(output) {}

  /// Returns the material's index.
  uint32_t add(const PhongMaterial& source);
  /// Takes a mesh as older formats have it: with repeated vertices, v running upwards, and sRGB
  /// colours in place of the material's. Returns its index.
  uint32_t add_mesh(Mesh mesh, std::string_view name, uint32_t material);

  [[nodiscard]] const std::vector<ImageRecipe>& images() const { return textures_.images(); }

 private:
  Textures textures_;
  Output& output_;
  /// Of the materials without a colour map: their white twin, once a mesh has needed it.
  std::map<uint32_t, std::optional<uint32_t>> twins_;
};

}  // namespace splatlight::importer
