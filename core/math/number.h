// The number type that kernels are written over. A `Real` is a float, or the Wide of a device,
// which holds one for each of several lanes. This file has the float's side; both give the same
// bits.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace splatlight {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kAlmostOne = 0x1.fffffep-1F;

/// The types that go with a Real or a Uint.
template <class Number>
struct NumberTypes : Number::Types {};
template <>
struct NumberTypes<float> {
  using Real = float;
  using Uint = uint32_t;
  using Mask = bool;
  static constexpr uint32_t kLanes = 1;
};
template <>
struct NumberTypes<uint32_t> : NumberTypes<float> {};

template <class Number>
concept WideNumber = requires { typename Number::Types; };
template <class Number>
using RealOf = typename NumberTypes<Number>::Real;
template <class Number>
using Uint = typename NumberTypes<Number>::Uint;
/// A truth for each lane. Combine them with &&, || and !.
template <class Number>
using Mask = typename NumberTypes<Number>::Mask;

inline bool any(bool mask) { return mask; }
inline float select(bool mask, float yes, float no) { return mask ? yes : no; }
inline uint32_t select(bool mask, uint32_t yes, uint32_t no) { return mask ? yes : no; }
/// `b`, if either is not a number.
inline float larger(float a, float b) { return a > b ? a : b; }
inline float smaller(float a, float b) { return a < b ? a : b; }
using std::abs;
using std::floor;
using std::sqrt;
/// Conversions of values that lie between 0 and 2^31.
inline uint32_t to_uint(float x) { return uint32_t(int32_t(x)); }
inline float to_real(uint32_t x) { return float(int32_t(x)); }
inline uint32_t to_bits(float x) { return std::bit_cast<uint32_t>(x); }
inline float from_bits(uint32_t x) { return std::bit_cast<float>(x); }

/// 0, 1, 2 and so on.
template <class Real>
Uint<Real> lane_numbers() {
  if constexpr (WideNumber<Real>) {
    return Uint<Real>::lane_numbers();
  } else {
    return 0;
  }
}

template <class T>
constexpr T square(T x) {
  return x * x;
}
auto safe_sqrt(auto x) { return sqrt(larger(x, 0.F)); }
auto saturate(auto x) { return smaller(larger(x, 0.F), 1.F); }
/// -1 or 1.
auto sign_of(auto x) { return select(x < 0.F, -1.F, 1.F); }
/// Whether any of `bits` is set.
auto has(auto flags, uint32_t bits) { return !((flags & bits) == 0U); }

}  // namespace splatlight
