#include "core/splats/simplify.h"

#include <cstdio>

#include "core/splats/adjust.h"
#include "core/splats/consistency.h"
#include "core/splats/light.h"
#include "core/splats/probe.h"
#include "core/tune.h"

namespace splatlight {
namespace {

constexpr size_t kRaysForOneRoom = 400'000;
constexpr float kMostRooms = 24;
/// A furnished room's area, in squares of its free path.
constexpr float kRoomArea = 40;

constexpr size_t kPilotRays = 16'384;
constexpr size_t kUnseenRays = 32'768;
enum Seed : uint32_t { kFirstSeed, kPilotSeed, kUnseenSeed };

}  // namespace

size_t ray_budget(const Scene& scene, std::span<const Camera> viewpoints,
                  const SimplifySettings& settings) {
  if (settings.rays > 0) return settings.rays;
  // Sizes come from where rays land: a bounding box says nothing of a room on a wide plain.
  const Control unwatched;
  const RayBatch pilot = cast_rays(scene, viewpoints, kPilotRays, kPilotSeed);
  const float area = Fitter(scene.model(), pilot, settings.shape, unwatched).area_per_point() *
                     float(pilot.ends.size());
  const float path = free_path(pilot);
  const float rooms = path > 0 ? area / (kRoomArea * square(path)) : 1;
  if (tune("V", 0) > 0) fprintf(stderr, "area %g path %g rooms %g\n", area, path, rooms);
  return size_t(kRaysForOneRoom * std::clamp(rooms, 1.F, kMostRooms));
}

size_t estimate_simplify_bytes(size_t rays) { return (size_t{8} << 20) + rays * 220; }

Simplified simplify(const Scene& scene, std::span<const Camera> viewpoints,
                    const SimplifySettings& settings, const Control& control) {
  const Model& model = scene.model();
  RayBatch batch =
      cast_rays(scene, viewpoints, ray_budget(scene, viewpoints, settings), kFirstSeed, control);

  std::vector<Splat> splats;
  {
    const Fitter fitter(model, batch, settings.shape, control);
    const Trimmer probe = [&](Splat& splat, const Contact& at) {
      trim_by_probes(model, splat, at);
    };
    std::vector<uint8_t> everywhere(batch.rays.size(), 1);
    splats = fitter.fit(everywhere, Thin::kYes, settings.adjust ? probe : Trimmer());
    if (tune("V", 0) > 0) fprintf(stderr, "first layer %zu\n", splats.size());
    if (settings.adjust) adjust(splats, batch.rays, fitter, probe, control);
  }

  SplatTree tree(splats);
  const RayBatch unseen =
      cast_rays(scene, viewpoints, kUnseenRays, kUnseenSeed, {.stop = control.stop});
  SimplifyReport report{.splats = splats.size(),
                        .rays = batch.rays.size(),
                        .first_rays = check_consistency(splats, tree, batch.rays, control),
                        .unseen_rays = check_consistency(splats, tree, unseen.rays, control)};
  std::vector<SplatLight> lights = solve_light(scene, splats, tree, batch.ends, control);

  splats.shrink_to_fit();
  auto set = std::make_shared<SplatSet>(SplatSet{
      std::move(splats), std::move(tree), std::move(lights), free_path(unseen), settings.adjust});
  report.bytes = set->bytes();
  return {std::move(set), report, std::move(batch.rays)};
}

}  // namespace splatlight
