// Elementary functions over a number type, good to about six digits.
#pragma once

#include "core/math/vector.h"

namespace splatlight {

/// Coefficients go from the constant one up.
template <class Real>
Real polynomial(Real x, float constant, auto... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return constant + x * polynomial(x, higher...);
  }
}

/// The point `turns` (0 to 1) around the unit circle.
template <class Real>
Vector2<Real> unit_circle(Real turns) {
  // Taylor series of the half angle, taken from the far side so that it stays within a right angle.
  const Real x = (turns - 0.5F) * kPi;
  const Real sine = x * polynomial(x * x, 1, -1.F / 6, 1.F / 120, -1.F / 5040, 2.6949e-6F);
  const Real cosine = polynomial(x * x, 1, -0.5F, 1.F / 24, -1.F / 720, 2.479e-5F, -2.658e-7F);
  return {sine * sine - cosine * cosine, -2 * sine * cosine};
}

/// std::atan2, by Abramowitz and Stegun's 4.4.49.
template <class Real>
Real angle_of(Real rise, Real run) {
  const Real slope = smaller(abs(rise), abs(run)) / larger(larger(abs(rise), abs(run)), 1e-37F);
  const Real flat =
      slope * polynomial(square(slope), 1, -0.3333314528F, 0.1999355085F, -0.1420889944F,
                         0.1065626393F, -0.07528964F, 0.0429096138F, -0.0161657367F, 0.0028662257F);
  const Real acute = select(abs(rise) > abs(run), kPi / 2 - flat, flat);
  return sign_of(rise) * select(run < 0, kPi - acute, acute);
}

/// 2 to the power of `x`, which is at most 127.
template <class Real>
Real power_of_two(Real x) {
  const Real whole = floor(larger(x + 0.5F, -127.F));
  const Real rest = larger(x - whole, -0.5F) * std::numbers::ln2_v<float>;
  return from_bits(to_uint(whole + 127) << 23) *
         polynomial(rest, 1, 1.F, 0.5F, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720);
}

/// `x` is not negative. Zero gives -127.
template <class Real>
Real logarithm_to_two(Real x) {
  const Uint<Real> exponent = to_bits(x * std::numbers::sqrt2_v<float>) >> 23;
  const Real mantissa = from_bits(to_bits(x) - (exponent << 23) + (127U << 23));
  const Real ratio = (mantissa - 1) / (mantissa + 1);
  return to_real(exponent) - 127 +
         ratio * (2 * std::numbers::log2e_v<float>)*polynomial(square(ratio), 1, 1.F / 3, 0.2F,
                                                               1.F / 7);
}

}  // namespace splatlight
