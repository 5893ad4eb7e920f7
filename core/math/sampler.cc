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

FlatVector<glm::uvec2> make_sets() {
  constexpr int kBits = 8;
  static_assert(kSobolPoints == 1 << kBits);
  FlatVector<glm::uvec2> sets;
  for (uint32_t set = 0; set < kSobolSets; ++set) {
    for (uint32_t slot = 0; slot < kSobolPoints; ++slot) {
      uint32_t index = owen_scramble(slot << (32 - kBits), kBits, 3 * set) >> (32 - kBits);
      uint32_t x = 0;
      uint32_t y = 0;
      for (uint32_t dx = 1U << 31, dy = dx; index != 0; index >>= 1, dx >>= 1, dy ^= dy >> 1) {
        x ^= (index & 1) * dx;
        y ^= (index & 1) * dy;
      }
      sets.emplace_back(owen_scramble(x, kBits, 3 * set + 1), owen_scramble(y, kBits, 3 * set + 2));
    }
  }
  return sets;
}

const FlatVector<glm::uvec2> kPoints = make_sets();

}  // namespace

const Table<glm::uvec2> kSobol = kPoints;

}  // namespace splatlight
