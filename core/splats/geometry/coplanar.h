// Surfaces that coincide, such as a rug in the plane of its floor.
#pragma once

#include "core/splats/geometry/cast.h"

namespace splatlight {

/// Rounding decides which of two such surfaces a ray meets, and splats cannot copy that. So where a
/// first ray ends in a splat of another material, the splats stop being matte, and paths go on in
/// the real scene. `tree` is of these splats.
void distrust_shared_planes(std::span<Splat> splats, const SplatTree& tree, const RayBatch& batch,
                            const Control& control);

}  // namespace splatlight
