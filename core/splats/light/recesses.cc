#include "core/splats/light/recesses.h"

#include "core/base/parallel.h"
#include "core/math/sampler.h"
#include "core/math/warp.h"

namespace splatlight {
namespace {

/// Over the free path.
constexpr float kRecessSize = 0.4F;
/// A splat is in a recess if this share of its rays end within that size.
constexpr float kLeastEnclosure = 0.3F;
/// Over the typical radiance.
constexpr double kLeastBrightness = 3;
/// Of all the light that first rays land on. Less, as around windows, does not repay gathering
/// again.
constexpr double kLeastShare = 0.8;

/// The geometric mean over what is seen and lit.
double typical_radiance(const SplatGeometry& geometry, const SplatLighting& lighting) {
  double logarithms = 0;
  double visits = 1e-30;
  for (size_t i = 0; i < lighting.lights.size(); ++i) {
    const float radiance = mean_of(lighting.lights[i].mean);
    if (radiance <= 0) continue;
    logarithms += geometry.visits[i] * std::log(radiance);
    visits += geometry.visits[i];
  }
  return std::exp(logarithms / visits);
}

bool is_enclosed(const Scene& scene, const Splat& splat, float size) {
  constexpr uint32_t kRays = 16;
  const Basis basis(splat.normal);
  const Vec3 start = splat.centre + splat.normal * splat.margin();
  float ended = 0;
  for (uint32_t i = 0; i < kRays; ++i) {
    const Ray ray{start, basis.to_world(sample_cosine(Sampler{0, i}.get(0)))};
    ended += float(scene.tracer().intersect({ray, size}).found());
  }
  return ended >= kLeastEnclosure * kRays;
}

}  // namespace

std::vector<float> find_recesses(const Scene& scene, const SplatGeometry& geometry,
                                 const SplatLighting& lighting, const Control& control) {
  const float size = kRecessSize * geometry.free_path;
  const double bright = kLeastBrightness * typical_radiance(geometry, lighting);
  std::vector<float> shortest_rays(geometry.splats.size());
  for_ranges(shortest_rays.size(), 1024, control, {}, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (mean_of(lighting.lights[i].mean) > bright && is_enclosed(scene, geometry.splats[i], size))
        shortest_rays[i] = size;
    }
  });
  double all = 0;
  double recessed = 0;
  for (size_t i = 0; i < shortest_rays.size(); ++i) {
    const double seen = double(geometry.visits[i]) * mean_of(lighting.lights[i].mean);
    all += seen;
    recessed += shortest_rays[i] > 0 ? seen : 0;
  }
  return recessed > kLeastShare * all ? shortest_rays : std::vector<float>();
}

}  // namespace splatlight
