// Looks up the splats at the surfaces that a batch of paths has reached.
#pragma once

#include "core/devices/cpu/splat_tree.h"
#include "core/kernels/stages/queues.h"

namespace splatlight {

inline SurfacePoint point_of(const Surface& surface) {
  return {surface.position, surface.normal, surface.material};
}

/// Splats know nothing of a volume that tints the way to them.
inline bool may_end_on_splats(const Path& path) { return path.medium.inner == kNone; }

/// Keeps its buffers between batches. Not safe to share between threads.
class SplatFinder {
 public:
  using Search = void (SplatTree::*)(std::span<const SurfacePoint>, std::span<uint32_t>) const;

  /// Calls `found(index, splat)` for each point that `wants(point)`; `splat` may be kNone.
  void find(const SplatTree& tree, Search search, const Queue<ShadingPoint>& points, auto wants,
            auto found) {
    if (asking_.size() < points.size) {
      asking_.resize(points.size);
      places_.resize(points.size);
      splats_.resize(points.size);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < points.size; ++i) {
      if (!wants(points[i])) continue;
      asking_[count] = i;
      places_[count++] = point_of(points[i].surface);
    }
    (tree.*search)(std::span(places_).first(count), splats_);
    for (size_t i = 0; i < count; ++i) found(asking_[i], splats_[i]);
  }

 private:
  std::vector<uint32_t> asking_, splats_;
  std::vector<SurfacePoint> places_;
};

}  // namespace splatlight
