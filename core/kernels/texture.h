// Reading images.
#pragma once

#include "core/math/record.h"

namespace splatlight {

/// One material slot's use of an image.
template <class Real>
struct TextureSlotOf {
  Uint<Real> first_texel, width, height, flags;
  Vector2<Real> along_u, along_v, offset;  ///< The transform of the texture coordinates.

  [[nodiscard]] Vector2<Real> turn(const Vector2<Real>& uv) const {
    return along_u * uv.x + along_v * uv.y;
  }
};
using TextureSlot = TextureSlotOf<float>;

namespace texture_flag {
inline constexpr uint32_t kClampU = 1, kMirrorU = 2, kClampV = 4, kMirrorV = 8;
inline constexpr uint32_t kNearest = 16, kSecondUvs = 32;
}  // namespace texture_flag

struct TextureView {
  Table<uint32_t> texels;  ///< 8-bit RGBA, red in the low bits.
  Table<float> from_srgb;  ///< For each of the 256 codes.
};

/// The two texels around a coordinate, and the weight of the second.
template <class Real>
struct TexelPair {
  Uint<Real> first, second;
  Real part;

  TexelPair(Real coordinate, Uint<Real> size, Mask<Real> clamp, Mask<Real> mirror,
            Mask<Real> nearest) {
    // Also turns what is not a number into one.
    coordinate = smaller(larger(coordinate, -1e6F), 1e6F);
    const Real folded = 1 - abs(coordinate - 2 * floor(coordinate * 0.5F) - 1);
    coordinate = select(clamp, coordinate, select(mirror, folded, coordinate - floor(coordinate)));
    const Real place = saturate(coordinate) * to_real(size) + 0.5F;
    const Uint<Real> next = to_uint(place);
    const Uint<Real> last = size - 1U;
    first = select(next == 0U, select(clamp || mirror, 0U, last), next - 1U);
    second = select(last < next, select(clamp || mirror, last, 0U), next);
    part = place - to_real(next);
    part = select(nearest, select(part >= 0.5F, 1.F, 0.F), part);
  }
};

/// Linear RGB and alpha at `uv`, after the slot's transform.
template <class Real>
Vector4<Real> sample_texture(const TextureView& view, const TextureSlotOf<Real>& slot,
                             Vector2<Real> uv, bool srgb) {
  using namespace texture_flag;
  uv = slot.turn(uv) + slot.offset;
  const Mask<Real> nearest = has(slot.flags, kNearest);
  const TexelPair<Real> x(uv.x, slot.width, has(slot.flags, kClampU), has(slot.flags, kMirrorU),
                          nearest);
  const TexelPair<Real> y(uv.y, slot.height, has(slot.flags, kClampV), has(slot.flags, kMirrorV),
                          nearest);
  const auto texel = [&](Uint<Real> column, Uint<Real> row) {
    const Uint<Real> codes = gather(view.texels, slot.first_texel + row * slot.width + column);
    const auto color = [&](Uint<Real> code) {
      return srgb ? gather(view.from_srgb, code & 255U) : to_real(code & 255U) * (1.F / 255);
    };
    return Vector4<Real>(color(codes), color(codes >> 8), color(codes >> 16),
                         to_real(codes >> 24) * (1.F / 255));
  };
  return blend(blend(texel(x.first, y.first), texel(x.second, y.first), x.part),
               blend(texel(x.first, y.second), texel(x.second, y.second), x.part), y.part);
}

}  // namespace splatlight
