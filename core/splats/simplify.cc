#include "core/splats/simplify.h"

#include "core/splats/light/solve.h"
#include "core/splats/splat_set.h"

namespace splatlight {
namespace {

// For each first ray. The transport takes further rounds only while they fit.
constexpr size_t kGeometryBytes = 400;
constexpr size_t kTransportBytes = 300;

}  // namespace

size_t estimate_simplify_bytes(size_t rays) {
  return (size_t{12} << 20) + rays * (kGeometryBytes + kTransportBytes);
}

Simplified simplify(const Scene& scene, std::span<const Camera> viewpoints,
                    const SimplifySettings& settings, const Control& control) {
  BuiltGeometry built = build_splat_geometry(scene, viewpoints, settings, control);
  const SolvedLight light =
      solve_light(scene, *built.geometry, built.rays.size() * kTransportBytes, control);
  auto set = std::make_shared<SplatSet>(SplatSet{built.geometry, light.lighting});
  const SimplifyReport report{built.geometry->splats.size(), built.rays.size(), set->bytes(),
                              built.first_rays, built.unseen_rays};
  return {std::move(set), report, light.transport, std::move(built.rays)};
}

}  // namespace splatlight
