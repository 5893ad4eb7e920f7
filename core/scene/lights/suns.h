// Directional lights.
#pragma once

#include "core/math/distribution.h"
#include "core/scene/description.h"
#include "core/scene/lights/light_sample.h"

namespace splatlight {

class Suns {
 public:
  explicit Suns(std::span<const PunctualLight> lights) {
    std::vector<float> powers;
    for (const PunctualLight& light : lights) {
      if (light.type != PunctualLight::Type::kDirectional || max_of(light.intensity) <= 0) continue;
      suns_.push_back({.direction = -light.direction, .light = light.intensity});
      powers.push_back(mean_of(light.intensity));
    }
    choice_ = Distribution(powers);
  }

  [[nodiscard]] bool empty() const { return suns_.empty(); }

  [[nodiscard]] LightSample sample(Sampler sampler, uint32_t dimension) const {
    if (suns_.size() == 1) return suns_[0];
    float u = sampler.get(dimension).x;
    const size_t index = choice_.pick(u);
    return {.direction = suns_[index].direction,
            .light = suns_[index].light / choice_.chance(index)};
  }

 private:
  std::vector<LightSample> suns_;
  Distribution choice_;
};

}  // namespace splatlight
