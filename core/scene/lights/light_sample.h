// What every kind of light is asked, and answers.
#pragma once

#include "core/math/vector.h"

namespace splatlight {

/// A point to be lit.
struct Receiver {
  Vec3 position{0};
  Vec3 normal{0};  ///< Zero if light from both sides counts.
};

struct LightSample {
  Vec3 direction{0};
  float distance = kInfinity;  ///< How far the shadow ray must be clear.
  Rgb light{0};                ///< Radiance over density.
  float density = kInfinity;   ///< Per solid angle; infinite for a light that no ray can hit.

  explicit operator bool() const { return max_of(light) > 0; }
};

}  // namespace splatlight
