// SplatTree's ray tracing, compiled once for each instruction set and chosen at run time.
//
// One ray's way through a tree is a chain of branches that cannot be predicted and loads that miss
// the cache. So many rays take turns: each step is free of branches, and ends by putting its ray in
// the set for the step that it needs next.
#include <bit>
#include <utility>

#include "core/devices/cpu/splat_tree.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/devices/cpu/splat_trace.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each target.
#include "core/devices/cpu/splat_search-inl.h"

HWY_BEFORE_NAMESPACE();
namespace splatlight::HWY_NAMESPACE {
namespace {

struct Slab {
  F in, out;
};

/// Traces up to kRays rays, nearest boxes first.
class Tracer {
 public:
  static constexpr size_t kRays = 64;

  /// With `meetings`, every splat on the way goes there and none stops a ray.
  Tracer(const SplatTree& tree, float centre_bias, std::vector<Meeting>* meetings)
      : places_{tree.nodes(), tree.leaves()},
        nodes_(tree.nodes()),
        leaves_(tree.leaves()),
        shape_(tree.shape()),
        centre_bias_(centre_bias),
        meetings_(meetings) {}

  void run(std::span<const Segment> segments, size_t first) {
    first_ = uint32_t(first);
    const size_t count = std::min(kRays, segments.size() - first);
    for (uint32_t i = 0; i < count; ++i) start(rays_[i], segments[first + i]);
    // Sets of rays, as bits. Lists in memory would make each load wait for the store before it.
    uint64_t at_nodes = ~uint64_t{0} >> (kRays - count);
    uint64_t at_leaves = 0;
    for (uint64_t live = at_nodes; live != 0;) {
      for (; at_nodes != 0; at_nodes &= at_nodes - 1) visit_node(std::countr_zero(at_nodes));
      for (; at_leaves != 0; at_leaves &= at_leaves - 1) visit_leaf(std::countr_zero(at_leaves));
      for (uint64_t rest = std::exchange(live, 0); rest != 0; rest &= rest - 1) {
        const int ray = std::countr_zero(rest);
        const uint64_t found = choose_next(ray) ? 1 : 0;
        const uint64_t is_leaf = uint32_t(rays_[ray].next) >> 31;
        at_nodes |= (found & ~is_leaf) << ray;
        at_leaves |= (found & is_leaf) << ray;
        live |= (found | uint64_t(rays_[ray].depth > 0)) << ray;
      }
    }
  }

  [[nodiscard]] SplatHit hit(size_t index) const {
    const State& ray = rays_[index];
    if (ray.best.leaf < 0) return {};
    const Leaf& leaf = leaves_[ray.best.leaf];
    const int lane = ray.best.key & kLaneBits;
    const Vec3 centre(leaf.centre[0][lane], leaf.centre[1][lane], leaf.centre[2][lane]);
    const Vec3 normal(leaf.normal[0][lane], leaf.normal[1][lane], leaf.normal[2][lane]);
    return {uint32_t(leaf.splat[lane]),
            dot(centre - ray.origin, normal) / dot(ray.direction, normal)};
  }

 private:
  static constexpr size_t kMostDepth = 34;

  struct alignas(64) State {
    Vec3 origin, direction, inverse, shift;

    Best best;
    int32_t next;
    int32_t depth;
  };

  static void start(State& ray, const Segment& segment) {
    ray.origin = segment.ray.origin;
    ray.direction = segment.ray.direction;
    for (int axis = 0; axis < 3; ++axis) {
      const float along = ray.direction[axis];
      ray.inverse[axis] = 1 / std::copysign(larger(std::abs(along), 1e-18F), along);
    }
    ray.shift = ray.origin * ray.inverse;
    ray.best = {std::bit_cast<int32_t>(segment.length), -1};
    ray.next = 0;
    ray.depth = 0;
  }

  HWY_INLINE void visit_node(uint32_t index) {
    State& ray = rays_[index];
    const Node& node = nodes_[ray.next];
    const F3 inverse = spread(ray.inverse);
    const F3 shift = spread(ray.shift);
    bool any = false;
    for (size_t at = 0; at < kWidth; at += kLanes) {
      const auto slab = [&](size_t axis, F along, F start) HWY_ATTR {
        const size_t entry = 2 * axis + (std::bit_cast<uint32_t>((&ray.inverse.x)[axis]) >> 31);
        return Slab{MulSub(load(node.planes[entry], at), along, start),
                    MulSub(load(node.planes[entry ^ 1], at), along, start)};
      };
      const auto [x0, x1] = slab(0, inverse.x, shift.x);
      const auto [y0, y1] = slab(1, inverse.y, shift.y);
      const auto [z0, z1] = slab(2, inverse.z, shift.z);
      const F near = Max(Max(x0, y0), Max(z0, Zero(kF)));
      const M met = near <= Min(Min(x1, y1), Min(z1, BitCast(kF, Set(kI, ray.best.key))));
      Store(keys(met, near, at), kI, &waiting_[ray.depth][index][at]);
      any |= !AllFalse(kF, met);
    }
    parents_[ray.depth][index] = ray.next;
    ray.depth += int32_t(any);
  }

  HWY_INLINE void visit_leaf(uint32_t index) {
    State& ray = rays_[index];
    const Leaf& leaf = leaves_[~ray.next];
    const F3 direction = spread(ray.direction);
    I least = Set(kI, kNoKey);
    for (size_t at = 0; at < kWidth; at += kLanes) {
      const F3 normal = load(leaf.normal, at);
      const F3 to_centre = minus(load(leaf.centre, at), spread(ray.origin));
      const F sinking = dot3(direction, normal);
      const F drop = dot3(to_centre, normal);
      const F t = drop / sinking;
      const F3 offset{MulSub(direction.x, t, to_centre.x), MulSub(direction.y, t, to_centre.y),
                      MulSub(direction.z, t, to_centre.z)};
      const F squared = dot3(offset, offset);
      const M crossed = And(sinking < Zero(kF), inside(leaf, shape_, at, offset, squared));
      if (meetings_ == nullptr) {
        const F distance = MulAdd(Sqrt(squared), Set(kF, centre_bias_), t);
        least = Min(least, keys(And(crossed, drop < Zero(kF)), distance, at));
        continue;
      }
      // A ray that starts a hair behind a splat might be found in front by other arithmetic.
      const M ahead = drop < load(leaf.tolerance, at) * Set(kF, 1e-5F);
      const M in_reach = t <= BitCast(kF, Set(kI, ray.best.key));
      for (unsigned rest = bits_of(And(crossed, And(ahead, in_reach))); rest != 0;
           rest &= rest - 1) {
        meetings_->push_back({first_ + index, uint32_t(leaf.splat[at + std::countr_zero(rest)])});
      }
    }
    ray.best.offer(least, ~ray.next);
  }

  /// Takes the nearest box that waits in the ray's latest node, if one is near enough.
  HWY_INLINE bool choose_next(uint32_t index) {
    State& ray = rays_[index];
    // A ray with nothing on its stack finds the empty keys that its last step left there.
    const int32_t top = std::max(ray.depth - 1, 0);
    Integers& waiting = waiting_[top][index];
    I least = Set(kI, kNoKey);
    for (size_t at = 0; at < kWidth; at += kLanes) least = Min(least, Load(kI, &waiting[at]));
    least = MinOfLanes(kI, least);
    size_t count = 0;
    for (size_t at = 0; at < kWidth; at += kLanes) {
      const I candidates = Load(kI, &waiting[at]);
      count += CountTrue(kI, candidates < Set(kI, ray.best.key));
      Store(IfThenElse(candidates == least, Set(kI, kNoKey), candidates), kI, &waiting[at]);
    }
    const int32_t next = nodes_[parents_[top][index]].children[GetLane(least) & kLaneBits];
    const auto* place = reinterpret_cast<const char*>(places_[uint32_t(next) >> 31]) +
                        size_t(next ^ (next >> 31)) * kSizes[uint32_t(next) >> 31];
    prefetch(place, sizeof(Node));
    ray.next = next;
    ray.depth -= int32_t(count <= 1);
    return count > 0;
  }

  static constexpr std::array kSizes{sizeof(Node), sizeof(Leaf)};
  std::array<const void*, 2> places_;
  const Node* nodes_;
  const Leaf* leaves_;
  Shape shape_;
  float centre_bias_;
  std::vector<Meeting>* meetings_;
  uint32_t first_ = 0;
  std::array<State, kRays> rays_;
  // Each ray's stack: the nodes that it is in, and the keys of their boxes that it has yet to try.
  alignas(64) std::array<std::array<Integers, kRays>, kMostDepth> waiting_;
  std::array<std::array<int32_t, kRays>, kMostDepth> parents_;
};

}  // namespace

void trace_splats(const SplatTree& tree, std::span<const Segment> segments,
                  std::span<SplatHit> hits, Pick pick, std::vector<Meeting>* meetings) {
  Tracer tracer(tree, pick == Pick::kOwner ? kTolerance : 0, meetings);
  for (size_t first = 0; first < segments.size(); first += Tracer::kRays) {
    tracer.run(segments, first);
    const size_t end = std::min(first + Tracer::kRays, hits.size());
    for (size_t i = first; i < end; ++i) hits[i] = tracer.hit(i - first);
  }
}

}  // namespace splatlight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splatlight {

HWY_EXPORT(trace_splats);

void SplatTree::trace(std::span<const Segment> segments, std::span<SplatHit> hits,
                      Pick pick) const {
  HWY_DYNAMIC_DISPATCH(trace_splats)(*this, segments, hits, pick, nullptr);
}

void SplatTree::collect(std::span<const Segment> segments, std::vector<Meeting>& meetings) const {
  HWY_DYNAMIC_DISPATCH(trace_splats)(*this, segments, {}, Pick::kNearest, &meetings);
}

}  // namespace splatlight
#endif
