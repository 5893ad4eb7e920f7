// Light from far away: a constant colour or a map.
#pragma once

#include "core/math/distribution.h"
#include "core/scene/description.h"
#include "core/scene/lights/light_sample.h"

namespace splatlight {

/// For a model without lights: grey, and brighter above and to the front left, which shows form.
EnvironmentDescription neutral_environment();

class Environment {
 public:
  explicit Environment(EnvironmentDescription description);

  [[nodiscard]] Rgb radiance(Vec3 direction) const;
  /// False for a constant colour, which bounce rays find as well as light samples would.
  [[nodiscard]] bool is_sampled() const { return rows_.total() > 0; }
  [[nodiscard]] LightSample sample(Vec2 u) const;
  /// Per solid angle, of `sample`.
  [[nodiscard]] float density(Vec3 direction) const;
  [[nodiscard]] size_t bytes() const { return map_.pixels.size() * (sizeof(Rgb) + sizeof(float)); }

 private:
  /// In pixels from the map's top left corner.
  [[nodiscard]] Vec2 place_of(Vec3 direction) const;
  [[nodiscard]] Rgb pixel(int x, int y) const;
  [[nodiscard]] Rgb interpolate(Vec2 place) const;
  [[nodiscard]] float density_of(size_t x, size_t y, float polar_sine) const;

  EnvironmentDescription map_;
  Distribution rows_;
  std::vector<Distribution> columns_;
};

}  // namespace splatlight
