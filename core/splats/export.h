// A splat set and its first rays as files, in the user's coordinates.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/splats/geometry/first_ray.h"

namespace splatlight {

class Scene;
struct SplatSet;

/// Takes a file's bytes in order, at most 1 MiB at a time, on the calling thread. May block or
/// throw.
using ByteSink = std::function<void(std::string_view)>;

void export_splats_ply(const Scene& scene, const SplatSet& set, const ByteSink& sink);
/// One polygon a splat, coloured with its light times `exposure`.
void export_splats_glb(const Scene& scene, const SplatSet& set, float exposure,
                       const ByteSink& sink);
void export_rays_csv(const Scene& scene, std::span<const FirstRay> rays, const ByteSink& sink);

}  // namespace splatlight
