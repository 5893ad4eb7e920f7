// Test rays that tell how well a splat set serves a view.
#pragma once

#include "core/scene/camera.h"
#include "core/scene/scene.h"
#include "core/splats/splat_set.h"

namespace splatlight {

/// Fractions are of the view's first bounce rays.
struct Survey {
  float escaped = 0;
  float wrong = 0;      ///< They end elsewhere on the splats than in the scene.
  float uncovered = 0;  ///< They start or end on a surface that has no splat.
  float coarse = 0;     ///< They end on a splat too large for them.
  float radiance = 0;   ///< The mean of the splats that they end on.

  [[nodiscard]] bool is_covered() const {
    return uncovered < kMostUncovered && coarse < kMostCoarse;
  }
};

/// Takes a few milliseconds, and depends on its arguments alone.
Survey survey_view(const Scene& scene, const SplatSet& set, const Camera& camera);

}  // namespace splatlight
