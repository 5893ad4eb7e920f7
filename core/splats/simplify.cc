#include "core/splats/simplify.h"

#include "core/splats/light/solve.h"
#include "core/splats/splat_set.h"

namespace splatlight {
namespace {

/// What solving holds for each splat, beside its geometry and its links.
constexpr size_t kSolvingBytes = 320;

}  // namespace

size_t estimate_simplify_bytes(size_t rays) { return (size_t{12} << 20) + rays * 400; }

Simplified simplify(const Scene& scene, std::span<const Camera> viewpoints,
                    const SimplifySettings& settings, const Control& control) {
  BuiltGeometry built = build_splat_geometry(scene, viewpoints, settings, control);
  const size_t held = bytes_of(built.rays) + built.geometry->bytes() +
                      built.geometry->splats.size() * kSolvingBytes;
  const size_t spare = std::max(estimate_simplify_bytes(built.rays.size()), held) - held;
  const SolvedLight light = solve_light(scene, *built.geometry, spare, control);
  auto set = std::make_shared<SplatSet>(SplatSet{built.geometry, light.lighting});
  const SimplifyReport report{built.geometry->splats.size(), built.rays.size(), set->bytes(),
                              built.first_rays, built.unseen_rays};
  return {std::move(set), report, light.transport, std::move(built.rays)};
}

}  // namespace splatlight
