// Blender's exporters give lights in other units than emission, and its files do not say in which.
#pragma once

#include <span>
#include <string_view>

namespace splatlight::importer {

/// The factors that bring a file's lights to the unit of its emission.
struct LightUnits {
  double lamp = 1;  ///< Of point and spot lights.
  double sun = 1;
  std::string_view name{};  ///< For the user; empty if nothing is assumed.
};

/// `creator` is the program that the file names.
LightUnits fbx_or_collada_light_units(std::string_view creator);

struct GltfLight {
  double intensity;  ///< With all its digits.
  bool is_sun;
};

LightUnits gltf_light_units(std::string_view creator, std::span<const GltfLight> lights);

}  // namespace splatlight::importer
