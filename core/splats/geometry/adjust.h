// Step 3: make the splats agree with the first rays.
#pragma once

#include "core/splats/geometry/fit.h"

namespace splatlight {

/// Trims every splat that blocks one of the rays.
void trim_blockers(std::span<Splat> splats, std::span<const FirstRay> rays,
                   const Control& control = {});

/// Trims the blockers, then fills the holes that this opens with new
/// splats, trimmed in turn, until each ray ends on the splats where it ended in the scene.
void adjust(std::vector<Splat>& splats, std::span<const FirstRay> rays, const Fitter& fitter,
            const Trimmer& trim = {}, const Control& control = {});

}  // namespace splatlight
