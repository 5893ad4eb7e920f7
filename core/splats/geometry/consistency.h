// Traces rays against splats, and compares with where they ended in the scene.
#pragma once

#include "core/base/control.h"
#include "core/devices/cpu/splat_tree.h"
#include "core/splats/geometry/first_ray.h"

namespace splatlight {

enum class Verdict : uint8_t { kRight, kBlocked, kPassed };

/// One verdict a ray. `tree` is over `splats`.
std::vector<Verdict> judge_rays(std::span<const Splat> splats, const SplatTree& tree,
                                std::span<const FirstRay> rays, const Control& control = {});

Consistency tally(std::span<const Verdict> verdicts);

}  // namespace splatlight
