// The number type of the instruction set that this file is compiled for, on Highway's vectors.
#pragma once

#include <hwy/highway.h>

#include <concepts>

#include "core/math/record.h"

namespace splatlight::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Signed = hn::RebindToSigned<Floats>;
using Unsigned = hn::RebindToUnsigned<Floats>;

struct Wide;
struct WideUint;

struct WideMask {
  hn::Mask<Floats> raw;

  WideMask() = default;
  WideMask(hn::Mask<Floats> mask) : raw(mask) {}
  explicit WideMask(bool all) : raw(FirstN(Floats(), all ? Lanes(Floats()) : 0)) {}
  friend WideMask operator&&(WideMask a, WideMask b) { return And(a.raw, b.raw); }
  friend WideMask operator||(WideMask a, WideMask b) { return Or(a.raw, b.raw); }
  WideMask operator!() const { return Not(raw); }
};

struct WideTypes {
  using Real = Wide;
  using Uint = WideUint;
  using Mask = WideMask;
  static constexpr uint32_t kLanes = hn::MaxLanes(Floats());
};

struct Wide {
  using Types = WideTypes;
  hn::Vec<Floats> raw;

  Wide() = default;
  Wide(hn::Vec<Floats> values) : raw(values) {}
  template <class Scalar>
    requires std::same_as<Scalar, float> || std::same_as<Scalar, int>
  Wide(Scalar value) : raw(Set(Floats(), float(value))) {}

  Wide operator-() const { return Neg(raw); }
  friend Wide operator+(Wide a, Wide b) { return a.raw + b.raw; }
  friend Wide operator-(Wide a, Wide b) { return a.raw - b.raw; }
  friend Wide operator*(Wide a, Wide b) { return a.raw * b.raw; }
  friend Wide operator/(Wide a, Wide b) { return a.raw / b.raw; }
  Wide& operator+=(Wide other) { return *this = *this + other; }
  Wide& operator-=(Wide other) { return *this = *this - other; }
  Wide& operator*=(Wide other) { return *this = *this * other; }
  friend WideMask operator==(Wide a, Wide b) { return a.raw == b.raw; }
  friend WideMask operator<(Wide a, Wide b) { return a.raw < b.raw; }
  friend WideMask operator>(Wide a, Wide b) { return a.raw > b.raw; }
  friend WideMask operator<=(Wide a, Wide b) { return a.raw <= b.raw; }
  friend WideMask operator>=(Wide a, Wide b) { return a.raw >= b.raw; }

  /// Moves the kept lanes of many vectors to the front.
  struct Packer {
    size_t count;
    decltype(IndicesFromVec(Floats(), Zero(Signed()))) order;

    explicit Packer(WideMask kept)
        : count(CountTrue(Floats(), kept.raw)),
          order(IndicesFromVec(
              Floats(), count == Types::kLanes
                            ? Iota(Signed(), 0)
                            : Compress(Iota(Signed(), 0), RebindMask(Signed(), kept.raw)))) {}
    [[nodiscard]] Wide pack(Wide value) const { return TableLookupLanes(value.raw, order); }
  };
};

struct WideUint {
  using Types = WideTypes;
  hn::Vec<Unsigned> raw;

  WideUint() = default;
  WideUint(hn::Vec<Unsigned> values) : raw(values) {}
  template <std::same_as<uint32_t> Scalar>
  WideUint(Scalar value) : raw(Set(Unsigned(), value)) {}

  friend WideUint operator+(WideUint a, WideUint b) { return a.raw + b.raw; }
  friend WideUint operator-(WideUint a, WideUint b) { return a.raw - b.raw; }
  friend WideUint operator*(WideUint a, WideUint b) { return a.raw * b.raw; }
  friend WideUint operator&(WideUint a, WideUint b) { return And(a.raw, b.raw); }
  friend WideUint operator|(WideUint a, WideUint b) { return Or(a.raw, b.raw); }
  friend WideUint operator^(WideUint a, WideUint b) { return Xor(a.raw, b.raw); }
  WideUint operator<<(int bits) const { return ShiftLeftSame(raw, bits); }
  WideUint operator>>(int bits) const { return ShiftRightSame(raw, bits); }
  friend WideMask operator==(WideUint a, WideUint b) {
    return RebindMask(Floats(), a.raw == b.raw);
  }
  friend WideMask operator<(WideUint a, WideUint b) { return RebindMask(Floats(), a.raw < b.raw); }

  static WideUint lane_numbers() { return Iota(Unsigned(), 0); }

  /// Loads four words of each lane's record at a time, and transposes them. That is several times
  /// quicker than the processor's own gather, which takes one.
  template <class Scalar>
  Widened<Scalar, Wide> gather_from(const Scalar* items) const {
    alignas(sizeof(raw)) uint32_t indices[Types::kLanes];
    Store(raw, Unsigned(), indices);
    return make_record<Scalar, Wide>([&](size_t word) -> Wide {
      const auto row = [&](size_t lane) {
        return load_blocks(Floats(), items, indices + lane, word / 4 * 4);
      };
      const auto pair = [&](size_t lane) {
        return word % 4 < 2 ? InterleaveLower(Floats(), row(lane), row(lane + 2))
                            : InterleaveUpper(Floats(), row(lane), row(lane + 2));
      };
      return word % 2 == 0 ? InterleaveLower(Floats(), pair(0), pair(1))
                           : InterleaveUpper(Floats(), pair(0), pair(1));
    });
  }

 private:
  /// Four words of every fourth lane's record.
  template <class Tag>
  static hn::Vec<Tag> load_blocks(Tag tag, const auto* items, const uint32_t* indices,
                                  size_t word) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
      return LoadU(tag, reinterpret_cast<const float*>(items + *indices) + word);
    } else {
      constexpr hn::Half<Tag> kHalf;
      return Combine(tag, load_blocks(kHalf, items, indices + hn::MaxLanes(kHalf), word),
                     load_blocks(kHalf, items, indices, word));
    }
  }
};

inline bool any(WideMask mask) { return !AllFalse(Floats(), mask.raw); }
inline Wide select(WideMask mask, Wide yes, Wide no) {
  return IfThenElse(mask.raw, yes.raw, no.raw);
}
inline WideUint select(WideMask mask, WideUint yes, WideUint no) {
  return IfThenElse(RebindMask(Unsigned(), mask.raw), yes.raw, no.raw);
}
#if HWY_ARCH_X86
inline Wide larger(Wide a, Wide b) { return Max(a.raw, b.raw); }
inline Wide smaller(Wide a, Wide b) { return Min(a.raw, b.raw); }
#else  // Arm's own instructions give `a` where `b` is not a number.
inline Wide larger(Wide a, Wide b) { return select(a > b, a, b); }
inline Wide smaller(Wide a, Wide b) { return select(a < b, a, b); }
#endif
inline Wide abs(Wide x) { return Abs(x.raw); }
inline Wide floor(Wide x) { return Floor(x.raw); }
inline Wide sqrt(Wide x) { return Sqrt(x.raw); }
inline WideUint to_uint(Wide x) { return BitCast(Unsigned(), ConvertTo(Signed(), x.raw)); }
inline Wide to_real(WideUint x) { return ConvertTo(Floats(), BitCast(Signed(), x.raw)); }
inline WideUint to_bits(Wide x) { return BitCast(Unsigned(), x.raw); }
inline Wide from_bits(WideUint x) { return BitCast(Floats(), x.raw); }

}  // namespace splatlight::HWY_NAMESPACE
