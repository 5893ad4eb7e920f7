#include "core/splats/simplify.h"

#include <optional>

#include "core/splats/adjust.h"
#include "core/splats/consistency.h"
#include "core/splats/light.h"
#include "core/splats/probe.h"

namespace splatlight {
namespace {

constexpr size_t kRaysForOneRoom = 200'000;
constexpr float kMostRooms = 40;
/// A furnished room's area, in squares of its free path.
constexpr float kRoomArea = 32;

/// Batches of fresh rays look for faults until they find no more than this share wrong.
constexpr double kGoodEnough = 0.0145;
constexpr uint32_t kMostFreshBatches = 10;

constexpr size_t kPilotRays = 16'384;
constexpr size_t kUnseenRays = 32'768;
enum Seed : uint32_t { kFirstSeed, kPilotSeed, kUnseenSeed, kFreshSeed };

/// Makes first rays of those in `fresh` that the splats get wrong, up to `limit` in all.
void keep_faults(RayBatch& batch, const RayBatch& fresh, std::span<const Verdict> verdicts,
                 size_t limit) {
  for (size_t i = 0, ends = 0; i < fresh.rays.size() && batch.rays.size() < limit; ++i) {
    const bool lands = fresh.rays[i].ends_on_surface();
    ends += size_t(lands);
    if (verdicts[i] == Verdict::kRight) continue;
    if (lands) batch.ends.push_back({fresh.ends[ends - 1], uint32_t(batch.rays.size())});
    batch.rays.push_back(fresh.rays[i]);
  }
}

class Builder {
 public:
  Builder(const Scene& scene, std::span<const Camera> viewpoints, const SimplifySettings& settings,
          const Control& control)
      : scene_(scene),
        viewpoints_(viewpoints),
        shape_(settings.shape),
        control_(control),
        budget_(ray_budget(scene, viewpoints, settings)) {}

  /// The method without its guarantee.
  void cast_and_fit() {
    batch = cast(budget_, kFirstSeed, control_);
    even_ends = batch.ends.size();
    fit_from(0, {});
  }

  /// Most of the budget is cast evenly. The rest goes to fresh rays that find a fault, which puts
  /// it where thin and curved things need it.
  void cast_fit_and_adjust() {
    const Trimmer probe = [&](Splat& splat, const Contact& centre) {
      trim_by_probes(scene_.model(), splat, centre);
    };
    batch = cast(budget_ - budget_ / 4, kFirstSeed, control_);
    even_ends = batch.ends.size();
    fit_from(0, probe);
    for (uint32_t round = 0; round < kMostFreshBatches && batch.rays.size() < budget_; ++round) {
      control_.report("fit", float(round) / kMostFreshBatches);
      const SplatTree tree(splats);
      const RayBatch trial = cast(kPilotRays, kFreshSeed + 2 * round);
      const Consistency found = tally(judge_rays(splats, tree, trial.rays, control_));
      // Adjusting will remove most blockers.
      if (found.blocked / 3 + found.passed < kGoodEnough) break;
      const RayBatch fresh = cast(budget_, kFreshSeed + 2 * round + 1);
      const size_t known = batch.rays.size();
      keep_faults(batch, fresh, judge_rays(splats, tree, fresh.rays, control_), budget_);
      trim_blockers(splats, std::span(batch.rays).subspan(known), control_);
      fit_from(known, probe);
    }
    adjust(splats, batch.rays, *fitter_, probe, control_);
    fitter_.reset();
  }

  [[nodiscard]] RayBatch cast(size_t count, uint32_t seed, const Control& watcher = {}) const {
    return cast_rays(scene_, viewpoints_, count, seed, {control_.stop, watcher.on_progress});
  }

  RayBatch batch;
  size_t even_ends = 0;  ///< So many of the batch's first end points were not chosen by a fault.
  std::vector<Splat> splats;

 private:
  void fit_from(size_t first_ray, const Trimmer& trim) {
    fitter_.emplace(scene_.model(), batch, shape_, control_);
    std::vector<uint8_t> uncovered(batch.rays.size(), 1);
    std::fill_n(uncovered.begin(), first_ray, 0);
    const std::vector<Splat> more = fitter_->fit(uncovered, Thin::kYes, trim);
    splats.insert(splats.end(), more.begin(), more.end());
  }

  const Scene& scene_;
  std::span<const Camera> viewpoints_;
  Shape shape_;
  const Control& control_;
  size_t budget_;
  std::optional<Fitter> fitter_;
};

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
  return size_t(float(kRaysForOneRoom) * std::clamp(rooms, 1.F, kMostRooms));
}

size_t estimate_simplify_bytes(size_t rays) { return (size_t{12} << 20) + rays * 400; }

Simplified simplify(const Scene& scene, std::span<const Camera> viewpoints,
                    const SimplifySettings& settings, const Control& control) {
  Builder builder(scene, viewpoints, settings, control);
  if (settings.adjust) {
    builder.cast_fit_and_adjust();
  } else {
    builder.cast_and_fit();
  }
  std::vector<Splat>& splats = builder.splats;
  std::vector<FirstRay>& rays = builder.batch.rays;
  splats.shrink_to_fit();

  SplatTree tree(splats);
  const RayBatch unseen = builder.cast(kUnseenRays, kUnseenSeed);
  SimplifyReport report{.splats = splats.size(),
                        .rays = rays.size(),
                        .first_rays = tally(judge_rays(splats, tree, rays, control)),
                        .unseen_rays = tally(judge_rays(splats, tree, unseen.rays, control))};
  std::vector<SplatLight> lights = solve_light(
      scene, splats, tree, std::span(builder.batch.ends).first(builder.even_ends), control);

  auto set = std::make_shared<SplatSet>(SplatSet{
      std::move(splats), std::move(tree), std::move(lights), free_path(unseen), settings.adjust});
  report.bytes = set->bytes();
  return {std::move(set), report, std::move(rays)};
}

}  // namespace splatlight
