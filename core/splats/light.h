// Step 4: solve all bounces of light on the splats.
#pragma once

#include "core/splats/cast.h"
#include "core/splats/splat_set.h"

namespace splatlight {

/// `tree` is over `splats`. Those that more of `ends` land on are seen more, and get more rays.
std::vector<SplatLight> solve_light(const Scene& scene, std::span<const Splat> splats,
                                    const SplatTree& tree, std::span<const EndPoint> ends,
                                    const Control& control = {});

}  // namespace splatlight
