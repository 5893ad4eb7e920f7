// Low-discrepancy samples that are a pure function of a seed, an index and a dimension.
#pragma once

#include "core/math/record.h"

namespace splatlight {

template <class Bits>
constexpr Bits mix_bits(Bits x) {
  x = (x ^ (x >> 16)) * 0x21f0aaadU;
  x = (x ^ (x >> 15)) * 0x735a2d97U;
  return x ^ (x >> 15);
}
template <class Bits>
constexpr Bits mix_bits(Bits a, std::type_identity_t<Bits> b) {
  return mix_bits(mix_bits(a + 0x9e3779b9U) + b);
}

/// Between 0 and 1, from the high bits.
auto unit_from(auto bits) { return to_real(bits >> 8) * 0x1p-24F; }

/// Sets of Owen-scrambled Sobol points, each shuffled on its own so that sets do not correlate.
inline constexpr uint32_t kSobolSets = 16;
inline constexpr uint32_t kSobolPoints = 256;
extern const Table<glm::uvec2> kSobol;

/// For one seed and dimension, each aligned run of 2^k indices (up to 256) is stratified.
template <class Real>
struct SamplerOf {
  Uint<Real> seed = 0U;
  Uint<Real> index = 0U;

  /// A point in the unit square.
  [[nodiscard]] Vector2<Real> get(Uint<Real> dimension) const {
    const Uint<Real> x = mix_bits(seed + dimension * 0x9e3779b9U + (index >> 8) * 0x632be5abU);
    const Uint<Real> y = mix_bits(x + 1U);
    // The low bits shuffle the points and the high bits scramble their digits.
    const auto point = gather(
        kSobol, (dimension & (kSobolSets - 1)) * kSobolPoints + ((index ^ x) & (kSobolPoints - 1)));
    return {unit_from(point.x ^ x), unit_from(point.y ^ y)};
  }
};
using Sampler = SamplerOf<float>;

/// Makes a choice of probability `chance` with `u`, and leaves `u` uniform again.
template <class Real>
Mask<Real> choose(Real chance, Real& u) {
  const Mask<Real> chosen = u < chance;
  u = smaller(select(chosen, u, u - chance) / select(chosen, chance, 1 - chance), kAlmostOne);
  return chosen;
}

}  // namespace splatlight
