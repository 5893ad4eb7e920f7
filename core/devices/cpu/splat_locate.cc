// SplatTree's search for points, compiled once for each instruction set and chosen at run time.
// A whole batch goes down the tree together, level by level.
#include <bit>
#include <utility>

#include "core/devices/cpu/splat_tree.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/devices/cpu/splat_locate.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each target.
#include "core/devices/cpu/splat_search-inl.h"

HWY_BEFORE_NAMESPACE();
namespace splatlight::HWY_NAMESPACE {
namespace {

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
        And(dot3(normal, spread(point.normal)) > Set(kF, kOwnerCosine),
            RebindMask(kF, Load(kI, &leaf.material[at]) == Set(kI, int32_t(point.material))));
    const M on = And(height <= load(leaf.tolerance, at), inside(leaf, shape, at, offset, squared));
    least =
        Min(least, keys(And(alike, on), MulAdd(Sqrt(squared), Set(kF, kTolerance), height), at));
  }
  return least;
}

uint32_t splat_of(const SplatTree& tree, Best best) {
  return best.leaf < 0 ? kNone : uint32_t(tree.leaves()[best.leaf].splat[best.key & kLaneBits]);
}

/// Depth first, up to the first leaf that holds the point.
void search_any(const SplatTree& tree, const Node& node, const SurfacePoint& point, Best& best) {
  uint8_t in_nodes = 0;
  uint8_t in_leaves = 0;
  enter_boxes(node, point.position, in_nodes, in_leaves);
  for (unsigned rest = in_leaves; rest != 0 && best.leaf < 0; rest &= rest - 1) {
    const int32_t leaf = ~node.children[std::countr_zero(rest)];
    best.offer(owner_keys(tree.leaves()[leaf], tree.shape(), point), leaf);
  }
  for (unsigned rest = in_nodes; rest != 0 && best.leaf < 0; rest &= rest - 1) {
    search_any(tree, tree.nodes()[node.children[std::countr_zero(rest)]], point, best);
  }
}

}  // namespace

void locate_any_splats(const SplatTree& tree, std::span<const SurfacePoint> points,
                       std::span<uint32_t> splats) {
  int32_t latest = -1;
  for (size_t i = 0; i < points.size(); ++i) {
    Best best;
    if (latest >= 0) best.offer(owner_keys(tree.leaves()[latest], tree.shape(), points[i]), latest);
    if (best.leaf < 0) search_any(tree, tree.nodes()[0], points[i], best);
    if (best.leaf >= 0) latest = best.leaf;
    splats[i] = splat_of(tree, best);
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
  constexpr size_t kAhead = 4;
  std::vector<Best> best(points.size());
  for (size_t i = 0; i < leaves.count; ++i) {
    prefetch(&tree.leaves()[~leaves.places[std::min(i + kAhead, leaves.count - 1)]], sizeof(Leaf));
    const int32_t point = leaves.points[i];
    const int32_t leaf = ~leaves.places[i];
    best[point].offer(owner_keys(tree.leaves()[leaf], tree.shape(), points[point]), leaf);
  }
  for (size_t i = 0; i < points.size(); ++i) splats[i] = splat_of(tree, best[i]);
}

}  // namespace splatlight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splatlight {

HWY_EXPORT(locate_splats);
HWY_EXPORT(locate_any_splats);

void SplatTree::locate_any(std::span<const SurfacePoint> points, std::span<uint32_t> splats) const {
  HWY_DYNAMIC_DISPATCH(locate_any_splats)(*this, points, splats);
}

void SplatTree::locate(std::span<const SurfacePoint> points, std::span<uint32_t> splats) const {
  if (!points.empty()) HWY_DYNAMIC_DISPATCH(locate_splats)(*this, points, splats);
}

}  // namespace splatlight
#endif
