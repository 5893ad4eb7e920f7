// The rays that a splat set is made to agree with.
#pragma once

#include <cstdint>

#include "core/math/vector.h"

namespace splatlight {

/// A ray traced in the real scene, in the model's own coordinates.
struct FirstRay {
  enum class Kind : uint8_t { kCamera, kBounce, kShadow };
  Ray ray{};
  float t = kInfinity;  ///< Infinite if the ray escapes.
  Kind kind = Kind::kBounce;

  [[nodiscard]] bool ends_on_surface() const { return kind != Kind::kShadow && t < kInfinity; }
};

/// The fractions of a batch of rays that do not end on the splats where they end in the scene.
struct Consistency {
  double blocked = 0;  ///< A splat stops the ray early.
  double passed = 0;   ///< The ray goes through where it should end.
};

}  // namespace splatlight
