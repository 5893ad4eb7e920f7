// The light that a picture had to trace since it was not kept, and the filter for its noise.
#pragma once

#include "core/base/control.h"
#include "core/render/picture.h"

namespace splatlight {

/// Weighted sums over a pixel's samples.
struct TracedLight {
  Rgb light{0};
  Rgb albedo{0};   ///< What that would be, were all radiance 1.
  Vec3 normal{0};  ///< Of the surfaces that reflect it, times their albedo.
  /// Of brightnesses, and with the weights squared too.
  float light_squared = 0, albedo_squared = 0;

  void add(const TracedLight& other, float weight) {
    light += other.light * weight;
    albedo += other.albedo * weight;
    normal += other.normal * weight;
    light_squared += other.light_squared * square(weight);
    albedo_squared += other.albedo_squared * square(weight);
  }
};

/// A pixel's filtered light depends on those within so many of it alone.
inline constexpr int kTracedLightReach = 20;
/// The most memory that a pixel takes, its TracedLight included.
inline constexpr size_t kTracedLightBytes = 260;

/// Adds the light to the picture, over whose pixels it lies, with no more detail than stands out
/// from its noise. It is filtered over its albedo, so edges and textures stay as they are.
void add_filtered(const std::vector<TracedLight>& traced, Picture& picture, const Control& control);

}  // namespace splatlight
