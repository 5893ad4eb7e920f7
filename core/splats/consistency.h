// Traces rays against splats, and compares with where they ended in the scene.
#pragma once

#include "core/math/control.h"
#include "core/splats/first_ray.h"
#include "core/splats/splat_tree.h"

namespace splatlight {

/// `tree` is over `splats`.
Consistency check_consistency(std::span<const Splat> splats, const SplatTree& tree,
                              std::span<const FirstRay> rays, const Control& control = {});

}  // namespace splatlight
