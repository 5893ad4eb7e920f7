#include "core/splats/consistency.h"

#include <atomic>

#include "core/math/parallel.h"

namespace splatlight {

Consistency check_consistency(std::span<const Splat> splats, const SplatTree& tree,
                              std::span<const FirstRay> rays, const Control& control) {
  std::atomic<size_t> blocked = 0;
  std::atomic<size_t> passed = 0;
  for_ranges(rays.size(), 2048, control, {}, [&](size_t begin, size_t end) {
    const std::span<const FirstRay> part = rays.subspan(begin, end - begin);
    std::vector<Segment> segments;
    for (const FirstRay& first : part) {
      segments.push_back({first.ray, first.ends_on_surface() ? kInfinity : first.t});
    }
    std::vector<SplatHit> hits(part.size());
    tree.trace(segments, hits, Pick::kNearest);
    for (size_t i = 0; const FirstRay& first : part) {
      const SplatHit hit = hits[i++];
      if (!first.ends_on_surface()) {
        if (hit) ++blocked;
      } else if (!hit || !Crossing(splats[hit.splat], first.ray)
                              .is_same_point(splats[hit.splat], first.t)) {
        ++(hit.t < first.t ? blocked : passed);
      }
    }
  });
  const auto count = double(std::max<size_t>(rays.size(), 1));
  return {double(blocked) / count, double(passed) / count};
}

}  // namespace splatlight
