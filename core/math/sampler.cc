#include "core/math/sampler.h"

namespace splatlight {
namespace {

/// Flips each of the top `bits` bits by a hash of those above it.
constexpr uint32_t owen_scramble(uint32_t x, int bits, uint32_t seed) {
  uint32_t flips = mix_bits(x, seed) >> bits;
  for (int bit = 0; bit < bits; ++bit) {
    const auto above = uint32_t((uint64_t{x} | uint64_t{1} << 32) >> (32 - bit));
    flips |= (mix_bits(seed, above) & 1) << (31 - bit);
  }
  return x ^ flips;
}

SobolSets make_sets() {
  constexpr int kBits = 8;
  static_assert(SobolSets::kPoints == 1 << kBits);
  SobolSets sets{};
  for (uint32_t set = 0; set < SobolSets::kSets; ++set) {
    for (uint32_t slot = 0; slot < SobolSets::kPoints; ++slot) {
      uint32_t index = owen_scramble(slot << (32 - kBits), kBits, 3 * set) >> (32 - kBits);
      uint32_t x = 0;
      uint32_t y = 0;
      for (uint32_t dx = 1U << 31, dy = dx; index != 0; index >>= 1, dx >>= 1, dy ^= dy >> 1) {
        x ^= (index & 1) * dx;
        y ^= (index & 1) * dy;
      }
      sets.points[set][slot] = {owen_scramble(x, kBits, 3 * set + 1),
                                owen_scramble(y, kBits, 3 * set + 2)};
    }
  }
  return sets;
}

}  // namespace

const SobolSets kSobolSets = make_sets();

}  // namespace splatlight
