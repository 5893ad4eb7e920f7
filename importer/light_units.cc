#include "importer/light_units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>
#include <utility>

#include "common/text.h"

namespace splatlight::importer {
namespace {

constexpr double kSphere = 4 * std::numbers::pi;
constexpr double kLumensAWatt = 683;

// The lighting modes of Blender's glTF exporter. Its other exporters know only the last.
constexpr LightUnits kStandard{1 / kLumensAWatt, 1 / kLumensAWatt,
                               "in Blender's standard units, candela and lux"};
constexpr LightUnits kUnitless{1, 1, "Blender's unitless ones"};
constexpr LightUnits kWatts{1 / kSphere, 1, "in Blender's watts"};

/// The first two numbers of the version that `creator` names.
std::pair<int, int> version_of(std::string_view creator) {
  std::pair version(0, 0);
  std::sscanf(printable(creator).c_str(), "%*[^0-9]%4d.%4d", &version.first, &version.second);
  return version;
}

/// The strength that Blender showed for the light, if it exported it in these units.
double strength_of(GltfLight light, const LightUnits& units) {
  return light.intensity * (light.is_sun ? units.sun : units.lamp * kSphere);
}

/// Blender keeps a strength as a float and converts it as a double, so only the right units turn
/// it into a float again. Without a conversion that proves nothing, and a round number must do.
bool explains(const LightUnits& units, GltfLight light) {
  const double strength = strength_of(light, units);
  if (strength <= 0 || strength > 1e30) return false;
  const bool is_converted = std::abs(strength / light.intensity - 1) > 1e-9;
  const float kept =
      is_converted ? strength : *parse_number<double>(fmt::format("{:.3g}", strength));
  return std::abs(kept / strength - 1) < 1e-13;
}

}  // namespace

LightUnits fbx_or_collada_light_units(std::string_view creator) {
  const bool has_watts = creator.starts_with("Blender") && version_of(creator) >= std::pair(2, 80);
  return has_watts ? kWatts : LightUnits();
}

LightUnits gltf_light_units(std::string_view creator, std::span<const GltfLight> lights) {
  if (!creator.starts_with("Khronos glTF Blender I/O")) return {};
  if (version_of(creator) < std::pair(3, 4)) return kWatts;  // It had no modes yet.
  const auto explained = [&](const LightUnits& units) {
    return std::ranges::count_if(lights, [&](GltfLight light) { return explains(units, light); });
  };
  const LightUnits best = std::ranges::max({kStandard, kUnitless, kWatts}, {}, explained);
  if (explained(best) > 0) return best;
  // The digits were lost. Take the default mode, unless all lights would then be too dim to use.
  const auto is_usable = [](GltfLight light) {
    return strength_of(light, kStandard) >= (light.is_sun ? 0.05 : 2);
  };
  return std::ranges::any_of(lights, is_usable) ? kStandard : kUnitless;
}

}  // namespace splatlight::importer
