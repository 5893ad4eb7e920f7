// SplatTree's searches, compiled once for each instruction set and chosen at run time.
//
// One ray's way through a tree is a chain of branches that cannot be predicted and loads that miss
// the cache. So many rays take turns: each step is free of branches, and ends by putting its ray in
// the set for the step that it needs next.
#include <bit>
#include <utility>

#include "core/splats/splat_tree.h"

// Nodes are eight lanes wide, so these would add nothing but build time.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/splats/splat_search.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each target.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace splatlight::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Node = SplatTree::Node;
using Leaf = SplatTree::Leaf;
using Floats = SplatTree::Floats;
using Integers = SplatTree::Integers;

constexpr size_t kWidth = SplatTree::kWidth;
constexpr hn::CappedTag<float, kWidth> kF;
constexpr hn::RebindToSigned<decltype(kF)> kI;
constexpr size_t kLanes = hn::MaxLanes(kF);
using F = hn::Vec<decltype(kF)>;
using I = hn::Vec<decltype(kI)>;
using M = hn::Mask<decltype(kF)>;

struct Slab {
  F in, out;
};
struct F3 {
  F x, y, z;
};
HWY_INLINE F3 spread(Vec3 v) { return {Set(kF, v.x), Set(kF, v.y), Set(kF, v.z)}; }
HWY_INLINE F load(const Floats& values, size_t at) { return Load(kF, &values[at]); }
HWY_INLINE F3 load(const std::array<Floats, 3>& v, size_t at) {
  return {load(v[0], at), load(v[1], at), load(v[2], at)};
}
HWY_INLINE F3 minus(const F3& a, const F3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE F dot3(const F3& a, const F3& b) {
  return MulAdd(a.x, b.x, MulAdd(a.y, b.y, a.z * b.z));
}

HWY_INLINE unsigned bits_of(M mask) {
  std::array<uint8_t, 8> bits{};
  StoreMaskBits(kF, mask, bits.data());
  return bits[0];
}

// A key is a distance with a lane's number in its last bits, so that the least key names its lane.
constexpr int32_t kLaneBits = kWidth - 1;
constexpr int32_t kNoKey = std::numeric_limits<int32_t>::max();
HWY_INLINE I keys(M present, F distance, size_t at) {
  const I key = Or(And(BitCast(kI, distance), Set(kI, kNoKey - kLaneBits)), Iota(kI, int32_t(at)));
  return IfThenElse(RebindMask(kI, present), key, Set(kI, kNoKey));
}

/// Which offsets lie inside their splats.
HWY_INLINE M inside(const Leaf& leaf, Shape shape, size_t at, const F3& offset, F squared) {
  const M in_disc = squared <= load(leaf.radius_squared, at);
  if (shape == Shape::kDisc) return in_disc;
  const F a = dot3(offset, load(leaf.edges[0], at));
  const F b = dot3(offset, load(leaf.edges[1], at));
  const F measure = shape == Shape::kEllipse
                        ? a * a + b * b
                        : Max(Max(a, b), dot3(offset, load(leaf.edges[2], at)));
  return And(in_disc, measure <= Set(kF, 1));
}

/// The best splat so far.
struct Best {
  int32_t key = kNoKey;
  int32_t leaf = -1;

  HWY_INLINE void offer(I candidates, int32_t from) {
    const int32_t least = GetLane(MinOfLanes(kI, candidates));
    const int32_t better = -int32_t(least < key);
    leaf ^= (leaf ^ from) & better;
    key ^= (key ^ least) & better;
  }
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
    for (size_t line = 0; line < sizeof(Node); line += 64) hwy::Prefetch(place + line);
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

/// Sets a bit for each child whose box holds the point.
HWY_INLINE void enter_boxes(const Node& node, Vec3 position, uint8_t& in_nodes,
                            uint8_t& in_leaves) {
  const F3 point = spread(position);
  unsigned held = 0;
  unsigned leaves = 0;
  for (size_t at = 0; at < kWidth; at += kLanes) {
    const F x = Max(load(node.planes[0], at) - point.x, point.x - load(node.planes[1], at));
    const F y = Max(load(node.planes[2], at) - point.y, point.y - load(node.planes[3], at));
    const F z = Max(load(node.planes[4], at) - point.z, point.z - load(node.planes[5], at));
    held |= bits_of(Max(Max(x, y), z) <= load(node.tolerance, at)) << at;
    leaves |= bits_of(RebindMask(kF, Load(kI, &node.children[at]) < Zero(kI))) << at;
  }
  in_nodes = uint8_t(held & ~leaves);
  in_leaves = uint8_t(held & leaves);
}

/// The lanes that each mask sets. With GCC, Highway 1.0's Compress copies its own table each call.
alignas(64) constexpr auto kSetLanes = [] {
  std::array<Integers, 1 << kLanes> table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    for (unsigned rest = mask, i = 0; rest != 0; rest &= rest - 1) {
      table[mask][i++] = std::countr_zero(rest);
    }
  }
  return table;
}();

/// Points of a batch, each with a node or a leaf to visit.
struct Visits {
  std::vector<int32_t> points, places;
  size_t count = 0;

  void make_room(size_t more) {
    if (points.size() >= count + more) return;
    points.resize(2 * (count + more));
    places.resize(points.size());
  }

  /// Adds the children that `chosen` has set for each of `parents`.
  HWY_INLINE void add_children(const Node* nodes, const Visits& parents, const uint8_t* chosen) {
    make_room((parents.count + 1) * kWidth);
    const int32_t* from_points = parents.points.data();
    const int32_t* from_places = parents.places.data();
    int32_t* to_points = points.data();
    int32_t* to_places = places.data();
    size_t end = count;
    for (size_t i = 0, total = parents.count; i < total; ++i) {
      for (size_t at = 0; at < kWidth; at += kLanes) {
        const unsigned bits = chosen[i] >> at & ((1U << kLanes) - 1);
        const I children = Load(kI, &nodes[from_places[i]].children[at]);
        StoreU(Set(kI, from_points[i]), kI, to_points + end);
        StoreU(TableLookupLanes(children, SetTableIndices(kI, kSetLanes[bits].data())), kI,
               to_places + end);
        end += size_t(std::popcount(bits));
      }
    }
    count = end;
  }
};

HWY_INLINE I owner_keys(const Leaf& leaf, Shape shape, const SurfacePoint& point) {
  I least = Set(kI, kNoKey);
  for (size_t at = 0; at < kWidth; at += kLanes) {
    const F3 normal = load(leaf.normal, at);
    const F3 offset = minus(spread(point.position), load(leaf.centre, at));
    const F height = Abs(dot3(offset, normal));
    const F squared = Abs(NegMulAdd(height, height, dot3(offset, offset)));
    const M alike =
        And(dot3(normal, spread(point.normal)) > Set(kF, 0.5F),
            RebindMask(kF, Load(kI, &leaf.material[at]) == Set(kI, int32_t(point.material))));
    const M on = And(height <= load(leaf.tolerance, at), inside(leaf, shape, at, offset, squared));
    least =
        Min(least, keys(And(alike, on), MulAdd(Sqrt(squared), Set(kF, kTolerance), height), at));
  }
  return least;
}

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

void locate_splats(const SplatTree& tree, std::span<const SurfacePoint> points,
                   std::span<uint32_t> splats) {
  thread_local std::array<Visits, 3> lists;
  Visits& nodes = lists[0];
  Visits& deeper = lists[1];
  Visits& leaves = lists[2];
  std::vector<uint8_t> chosen;
  nodes.count = leaves.count = 0;
  nodes.make_room(points.size());
  for (; nodes.count < points.size(); ++nodes.count) {
    nodes.points[nodes.count] = int32_t(nodes.count);
    nodes.places[nodes.count] = 0;
  }
  for (; nodes.count > 0; std::swap(nodes, deeper)) {
    chosen.resize(2 * nodes.count);
    uint8_t* in_nodes = chosen.data();
    uint8_t* in_leaves = in_nodes + nodes.count;
    for (size_t i = 0; i < nodes.count; ++i) {
      enter_boxes(tree.nodes()[nodes.places[i]], points[nodes.points[i]].position, in_nodes[i],
                  in_leaves[i]);
    }
    deeper.count = 0;
    deeper.add_children(tree.nodes(), nodes, in_nodes);
    leaves.add_children(tree.nodes(), nodes, in_leaves);
  }
  std::vector<Best> best(points.size());
  for (size_t i = 0; i < leaves.count; ++i) {
    const int32_t point = leaves.points[i];
    const int32_t leaf = ~leaves.places[i];
    best[point].offer(owner_keys(tree.leaves()[leaf], tree.shape(), points[point]), leaf);
  }
  for (size_t i = 0; i < points.size(); ++i) {
    const auto [key, leaf] = best[i];
    splats[i] = leaf < 0 ? kNoSplat : uint32_t(tree.leaves()[leaf].splat[key & kLaneBits]);
  }
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace splatlight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splatlight {

HWY_EXPORT(trace_splats);
HWY_EXPORT(locate_splats);
HWY_EXPORT(target_name);

void SplatTree::trace(std::span<const Segment> segments, std::span<SplatHit> hits,
                      Pick pick) const {
  HWY_DYNAMIC_DISPATCH(trace_splats)(*this, segments, hits, pick, nullptr);
}

void SplatTree::collect(std::span<const Segment> segments, std::vector<Meeting>& meetings) const {
  HWY_DYNAMIC_DISPATCH(trace_splats)(*this, segments, {}, Pick::kNearest, &meetings);
}

void SplatTree::locate(std::span<const SurfacePoint> points, std::span<uint32_t> splats) const {
  if (!points.empty()) HWY_DYNAMIC_DISPATCH(locate_splats)(*this, points, splats);
}

std::string_view instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace splatlight
#endif
