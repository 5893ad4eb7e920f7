#include "core/render/pilot.h"

#include <deque>

#include "core/base/parallel.h"
#include "core/math/quantile.h"

namespace splatlight {
namespace {

/// The paths that lay the cells out.
constexpr size_t kScoutPaths = 4096;
constexpr double kBouncesInCell = 2000;
constexpr int kMostDepth = 9;
/// Each round follows what those before it learnt, with this share of the paths.
constexpr std::array kRounds{0.2, 0.3, 0.5};

constexpr uint32_t kNoBounce = ~0U;

/// A bounce that a guide could aim.
struct Bounce {
  Receiver point;
  Vec3 direction;
  float distance;  ///< From the surface before.
  uint32_t previous;
  Rgb light{0};  ///< What the path added to its pixel from here on.
};

/// A path's owner is its latest bounce.
class PilotPaths : public SplatPaths {
 public:
  PilotPaths(const Shot& shot, const Guide& guide)
      : SplatPaths(shot.scene, shot.splats, &guide), lens_(shot.lens) {}

  std::deque<Bounce> trace(uint32_t seed, size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      const Sampler sampler{seed, uint32_t(i)};
      const Ray ray = lens_.ray(sampler.get(0), sampler.get(1));
      add(ray, sampler, &unbounced_, kNoBounce).from_camera = true;
    }
    run(Coherent::kNo);
    std::for_each(bounces_.rbegin(), bounces_.rend(), [&](const Bounce& bounce) {
      if (bounce.previous != kNoBounce) bounces_[bounce.previous].light += bounce.light;
    });
    return std::move(bounces_);
  }

 private:
  void on_scatter(Path& path, const Contact& contact, const Coating& /*coating*/,
                  const Scatter& next) override {
    if (next.spread < kGuidedSpread) return;
    bounces_.push_back(
        {{contact.position, contact.normal}, next.direction, contact.hit.t, path.owner});
    path.owner = uint32_t(bounces_.size() - 1);
    path.sum = &bounces_.back().light;
  }

  const Lens& lens_;
  Rgb unbounced_{0};
  std::deque<Bounce> bounces_;  ///< Paths point into it.
};

/// Joins what `note(bounce, out)` appends for each bounce of so many paths.
template <class T>
std::vector<T> fly(const Shot& shot, const Guide& guide, uint32_t seed, size_t paths,
                   const Control& control, auto note) {
  const auto trace = [&](size_t begin, size_t end, std::vector<T>& out) {
    for (const Bounce& bounce : PilotPaths(shot, guide).trace(seed, begin, end)) note(bounce, out);
  };
  return collect_ranges<T>(paths, Wavefront::kBatch, control, {}, trace);
}

/// As many cells as `paths` can teach.
CellTree lay_out_cells(const Shot& shot, size_t paths, const Control& control) {
  const auto keep = [](const Bounce& bounce, auto& out) { out.push_back(bounce); };
  std::vector<Receiver> points;
  std::vector<float> distances;
  for (const Bounce& bounce : fly<Bounce>(shot, {}, 0, kScoutPaths, control, keep)) {
    points.push_back(bounce.point);
    distances.push_back(bounce.distance);
  }
  const double cells = double(points.size() * paths) / kScoutPaths / kBouncesInCell;
  const int depth = std::min(int(std::lround(std::log2(std::max(cells, 1.0)))), kMostDepth);
  return {points, depth, quantile(distances, 0.5F)};
}

/// A bounce that found light.
struct Find {
  uint32_t cell, bin;
  float light;
};

}  // namespace

size_t estimate_guide_bytes(size_t paths) { return paths * 100; }

Guide learn_guide(const Shot& shot, size_t paths, const Control& control) {
  if (paths < 4 * kScoutPaths) return {};
  const CellTree cells = lay_out_cells(shot, paths, control);
  const auto note = [&](const Bounce& bounce, std::vector<Find>& out) {
    const float light = mean_of(bounce.light);
    if (!std::isnormal(light)) return;
    out.push_back({cells.cell_of(bounce.point), DirectionTable::bin_of(bounce.direction), light});
  };
  std::vector<DirectionTable::Weights> light(cells.size());
  Guide guide;
  for (uint32_t round = 0; round < kRounds.size(); ++round) {
    const auto count = size_t(kRounds[round] * double(paths));
    for (const Find& find : fly<Find>(shot, guide, 1 + round, count, control, note)) {
      light[find.cell][find.bin] += find.light;
    }
    guide = Guide(cells, light);
  }
  return guide;
}

}  // namespace splatlight
