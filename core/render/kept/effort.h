// What each quality spends on kept light.
#pragma once

#include <array>

#include "core/render/render.h"

namespace splatlight {

struct Effort {
  /// How far the camera moves from one key to the next, over the distance of the nearer things.
  float parallax;
  float texels;       ///< Of a key, across a pixel of a small picture.
  float key_samples;  ///< For each lobe, over a pixel of usual need.
  size_t pilot_paths;
  /// A picture's pixels take samples until their squared error is about this, or they have the
  /// most.
  float error;
  int least_samples, most_samples;
};

inline Effort effort_for(Quality quality) {
  constexpr std::array kEfforts{Effort{0.16F, 1, 4, 0, 0.02F, 2, 16},
                                Effort{0.12F, 1.6F, 44, 100'000, 0.004F, 4, 32},
                                Effort{0.06F, 2, 320, 250'000, 0.0002F, 8, 256}};
  return kEfforts[size_t(quality)];
}

}  // namespace splatlight
