#include "core/splats/survey.h"

#include "core/splats/geometry/consistency.h"
#include "core/splats/splat_finder.h"

namespace splatlight {
namespace {

constexpr uint32_t kTestRays = 2048;

}  // namespace

Survey survey_view(const Scene& scene, const SplatSet& set, const Camera& camera) {
  const Lens lens = make_lens(camera, scene.model().origin());
  const auto is_opaque = [&](const Surface& it) {
    return scene.view().material_at(it).factors().transmission < 0.5F;
  };
  std::vector<FirstRay> rays;
  std::vector<SurfacePoint> points;  // Each ray's start, then its end if it has one.
  for (uint32_t i = 0; i < kTestRays; ++i) {
    const Sampler sampler{0, i};
    const Surface start = scene.first_where(lens.ray(sampler.get(0), Vec2(0)), is_opaque);
    if (!start) continue;
    const Ray ray = start.ray_towards(Basis(start.normal).to_world(sample_cosine(sampler.get(1))));
    const Surface end = scene.intersect(ray);
    rays.push_back({ray, end.hit.t});
    points.push_back(point_of(start));
    if (end) points.push_back(point_of(end));
  }
  if (rays.empty()) return {.escaped = 1};

  std::vector<uint32_t> owners(points.size());
  set.geometry->tree.locate(points, owners);
  const Consistency consistency = tally(judge_rays(set.geometry->splats, set.geometry->tree, rays));
  Survey survey{.wrong = float(consistency.blocked + consistency.passed)};
  const float share = 1 / float(rays.size());
  for (size_t next = 0; const FirstRay& ray : rays) {
    const uint32_t start = owners[next++];
    const uint32_t end = ray.ends_on_surface() ? owners[next++] : start;
    if (start == kNone || end == kNone) survey.uncovered += share;
    if (!ray.ends_on_surface()) {
      survey.escaped += share;
    } else if (end != kNone) {
      survey.radiance += share * max_of(set.lighting->lights[end].mean);
      if (kDiffuseSpread * ray.t < set.geometry->splats[end].radius) survey.coarse += share;
    }
  }
  return survey;
}

}  // namespace splatlight
