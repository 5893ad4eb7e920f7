#include "core/splats/geometry/consistency.h"

#include "core/base/parallel.h"

namespace splatlight {
namespace {

Verdict judge(const FirstRay& first, const SplatHit& hit, std::span<const Splat> splats) {
  if (!hit) return first.ends_on_surface() ? Verdict::kPassed : Verdict::kRight;
  const Splat& splat = splats[hit.splat];
  if (first.ends_on_surface() && Crossing(splat, first.ray).is_same_point(splat, first.t)) {
    return Verdict::kRight;
  }
  return hit.t < first.t ? Verdict::kBlocked : Verdict::kPassed;
}

}  // namespace

std::vector<Verdict> judge_rays(std::span<const Splat> splats, const SplatTree& tree,
                                std::span<const FirstRay> rays, const Control& control) {
  std::vector<Verdict> verdicts(rays.size());
  for_ranges(rays.size(), 2048, control, {}, [&](size_t begin, size_t end) {
    std::vector<Segment> segments;
    for (const FirstRay& first : rays.subspan(begin, end - begin)) {
      segments.push_back({first.ray, first.ends_on_surface() ? kInfinity : first.t});
    }
    std::vector<SplatHit> hits(segments.size());
    tree.trace(segments, hits, Pick::kNearest);
    for (size_t i = begin; i < end; ++i) verdicts[i] = judge(rays[i], hits[i - begin], splats);
  });
  return verdicts;
}

Consistency tally(std::span<const Verdict> verdicts) {
  const auto share = [&](Verdict verdict) {
    return double(std::count(verdicts.begin(), verdicts.end(), verdict)) /
           double(std::max<size_t>(verdicts.size(), 1));
  };
  return {share(Verdict::kBlocked), share(Verdict::kPassed)};
}

}  // namespace splatlight
