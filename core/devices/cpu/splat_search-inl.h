// What both searches of a SplatTree share. Highway includes it once for each instruction set.
#if defined(SPLATLIGHT_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPLATLIGHT_SEARCH_INL
#undef SPLATLIGHT_SEARCH_INL
#else
#define SPLATLIGHT_SEARCH_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "core/devices/cpu/splat_tree.h"

HWY_BEFORE_NAMESPACE();
namespace splatlight::HWY_NAMESPACE {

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

/// Starts to load so many bytes.
HWY_INLINE void prefetch(const void* place, size_t bytes) {
#pragma GCC unroll 10
  for (size_t line = 0; line < bytes; line += 64)
    hwy::Prefetch(static_cast<const char*>(place) + line);
}

}  // namespace splatlight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
