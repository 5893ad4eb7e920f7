// A model under an environment.
#pragma once

#include "core/scene/lights/environment.h"
#include "core/scene/model.h"

namespace splatlight {

/// Immutable, and so safe to share between threads.
class Scene {
 public:
  Scene(std::shared_ptr<const Model> model, EnvironmentDescription environment)
      : model_(std::move(model)), environment_(std::move(environment)) {}

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  /// Memory beyond the model's.
  [[nodiscard]] size_t bytes() const { return environment_.bytes(); }

  /// Calls `take(LightSample)` for one sample each of the lamps, the suns and the environment.
  /// Uses `kLightDimensions` of the sampler's, from `dimension` on.
  void sample_lights(const Receiver& receiver, Sampler sampler, uint32_t dimension,
                     auto take) const {
    const auto offer = [&](const LightSample& sample) {
      if (sample) take(sample);
    };
    if (!model_->lamps().empty()) offer(model_->lamps().sample(receiver, sampler, dimension));
    if (!model_->suns().empty()) offer(model_->suns().sample(sampler, dimension + 2));
    if (environment_.is_sampled()) offer(environment_.sample(sampler.get(dimension + 3)));
  }
  static constexpr uint32_t kLightDimensions = 4;

 private:
  std::shared_ptr<const Model> model_;
  Environment environment_;
};

}  // namespace splatlight
