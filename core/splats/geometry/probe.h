// Trims a new splat with short rays aimed at its own rim. They find the edges that random rays
// would need luck for, and the walls that it reaches under, which no ray would ever object to but
// which let light leak into the next room.
#pragma once

#include "core/math/splat.h"
#include "core/scene/scene.h"

namespace splatlight {

/// `centre` is the surface at the splat's centre.
void trim_by_probes(const Scene& scene, Splat& splat, const Surface& centre);

/// The surface at this offset in the splat's plane, if it has the splat's material, faces its way
/// and lies close.
Surface surface_under(const Scene& scene, const Splat& splat, Vec3 offset);

}  // namespace splatlight
