// Bright recesses, such as a cove or a lampshade. The light in one changes steeply across a splat,
// and the recess sees a far brighter part of it than the room does, so no one colour serves both.
#pragma once

#include "core/scene/scene.h"
#include "core/splats/geometry/splat_geometry.h"
#include "core/splats/light/splat_light.h"

namespace splatlight {

/// For each splat, how long a ray must be to end on it. In a recess that is more than its size, so
/// that its splats serve the room alone; elsewhere it is 0. Empty if recesses give little light.
std::vector<float> find_recesses(const Scene& scene, const SplatGeometry& geometry,
                                 const SplatLighting& lighting, const Control& control);

}  // namespace splatlight
