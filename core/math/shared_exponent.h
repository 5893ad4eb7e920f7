// A colour in 32 bits: nine for each channel, and five for an exponent that they share.
#pragma once

#include "core/math/vector.h"

namespace splatlight {

/// From about 2^-17 to 2^14 it keeps nine bits of the brightest channel. Never 0, not even for
/// black.
inline uint32_t to_shared_exponent(Rgb color) {
  color = smaller(larger(color, Rgb(0)), Rgb(0x1.ffp13F));
  int exponent = 0;
  std::frexp(larger(max_of(color) * (1 + 0x1p-10F), 0x1p-17F), &exponent);
  const Rgb digits = color * std::ldexp(1.F, 9 - exponent) + 0.5F;
  return to_uint(digits.x) | to_uint(digits.y) << 9 | to_uint(digits.z) << 18 |
         uint32_t(exponent + 17) << 27;
}

/// Times `factor`.
template <class Real>
Vector3<Real> from_shared_exponent(Uint<Real> bits, Real factor) {
  const Real step = from_bits(((bits >> 27) + (127U - 17 - 9)) << 23) * factor;
  return {to_real(bits & 511U) * step, to_real(bits >> 9 & 511U) * step,
          to_real(bits >> 18 & 511U) * step};
}

}  // namespace splatlight
