// A picture made from kept light: it finds what each pixel sees, and traces only what no key holds.
#pragma once

#include "core/render/kept/key_light.h"

namespace splatlight {

struct WeightedLight {
  std::shared_ptr<const KeyLight> light;
  float weight;
};

/// About the most memory that `render_kept` holds at once.
size_t estimate_kept_picture_bytes(const RenderSettings& settings);

/// As `render`, with the lights of the keys that serve the camera, in their order.
Rendered render_kept(const Scene& scene, const SplatSet& splats,
                     std::span<const WeightedLight> keys, const Camera& camera,
                     const RenderSettings& settings, const Control& control = {},
                     const TileSink& on_preview = {});

}  // namespace splatlight
