// Light that is kept on the surfaces which a key view sees, and how other views read it.
#pragma once

#include "core/kernels/geometry.h"
#include "core/kernels/lens.h"
#include "core/math/shared_exponent.h"

namespace splatlight {

/// The surface at the centre of one texel of a key view, and its light.
template <class Real>
struct KeyTexelOf {
  Real height = kInfinity;  ///< Of its plane along its normal, from the key's position.
  Uint<Real> surface = 0U;  ///< A byte for each of the normal's components, then the material's.
  /// What a lobe reflects to the key, over its albedo, with a shared exponent. 0 if there is none.
  Uint<Real> diffuse = 0U;
  Uint<Real> gloss = 0U;

  /// `offset` is from the key's position.
  static KeyTexelOf on(const SurfaceOf<Real>& point, const Vector3<Real>& offset) {
    const Vector3<Real> code = point.normal * Real(127) + Real(127.5F);
    KeyTexelOf texel{.surface = to_uint(code.x) | to_uint(code.y) << 8 | to_uint(code.z) << 16 |
                                point.material << 24};
    texel.height = dot(texel.normal(), offset);
    return texel;
  }

  [[nodiscard]] Uint<Real> material() const { return surface >> 24; }
  [[nodiscard]] Vector3<Real> normal() const {
    const Vector3<Real> code(to_real(surface & 255U), to_real(surface >> 8 & 255U),
                             to_real(surface >> 16 & 255U));
    return code * Real(1.F / 127) - Real(1);
  }

  /// From 1, if its light can stand for that of a point nearby, to 0 if that is on another surface.
  /// `sharpness` is 1 over the texel's width there.
  [[nodiscard]] Real affinity(const SurfaceOf<Real>& point, const Vector3<Real>& offset,
                              Real sharpness) const {
    const Vector3<Real> own = normal();
    const Real level = 1 - abs(dot(own, offset) - height) * sharpness * (1 / kKeptThickness);
    const Real facing = (dot(own, point.normal) - kKeptCosine) * (1 / (1 - kKeptCosine));
    return select(material() == (point.material & 255U),
                  larger(level, 0.F) * square(larger(facing, 0.F)), 0.F);
  }
};
using KeyTexel = KeyTexelOf<float>;

/// A weighted sum of light.
template <class Real>
struct LightSum {
  Vector3<Real> light{0};
  Real weight = 0;

  void add(Uint<Real> packed, Real share, float unit) {
    share = select(packed == 0U, 0.F, share);
    light += from_shared_exponent<Real>(packed, share * unit);
    weight += share;
  }
  [[nodiscard]] Vector3<Real> mean() const { return light * (1 / larger(weight, 1e-30F)); }
};

/// What key views hold for a point.
template <class Real>
struct Recalled {
  LightSum<Real> diffuse, gloss;
  /// With the gloss's weights: the sums of the keys' lines of sight less the ray's own, and of the
  /// squares of those.
  Vector3<Real> parallax{0};
  Real parallax_squared = 0;
};

/// The texels of a key view. Its lens is a pinhole, and they are square.
struct KeyTexels {
  Lens lens;
  uint32_t width, height;
  Table<KeyTexel> texels;
  float unit = 1;  ///< Of their light.

  /// 1 over a texel's width, at a depth of 1.
  [[nodiscard]] float sharpness() const { return float(height) / lens.film_size.y; }

  /// Adds what the four texels around a point hold for it, seen along `direction`.
  template <class Real>
  void add_light(const SurfaceOf<Real>& point, const Vector3<Real>& direction, Real weight,
                 Recalled<Real>& sums) const {
    const Vector3<Real> offset = point.position - Vector3<Real>(lens.position);
    const Real nearness = 1 / dot(offset, Vector3<Real>(lens.forward));
    const Real zoom = nearness * sharpness();
    const Vec2 centre =
        Vec2(width - 1, height - 1) / 2.F - lens.film_centre * Vec2(1, -1) * sharpness();
    const Real x = centre.x + dot(offset, Vector3<Real>(lens.right)) * zoom;
    const Real y = centre.y - dot(offset, Vector3<Real>(lens.up)) * zoom;
    // It fades out at its rim, which would otherwise show.
    const Real inside =
        smaller(smaller(x, float(width - 1) - x), smaller(y, float(height - 1) - y));
    const Mask<Real> seen = weight > 0 && nearness > 0 && inside > 0;
    if (!any(seen)) return;
    weight = select(seen, weight * smaller(inside * (kKeptRims / float(height)), 1.F), 0.F);
    const Vector2<Real> place = select(seen, Vector2<Real>(x, y), Vector2<Real>(0));
    const Uint<Real> corner = to_uint(place.y) * width + to_uint(place.x);
    const Vector2<Real> part = place - Vector2<Real>(floor(place.x), floor(place.y));
    LightSum<Real> gloss;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; ++i) {
      const KeyTexelOf<Real> texel = gather(texels, corner + (i % 2 + i / 2 * width));
      const Real share =
          weight * larger((i % 2 == 0 ? 1 - part.x : part.x) * (i / 2 == 0 ? 1 - part.y : part.y) *
                                  smaller(texel.affinity(point, offset, zoom), 1.F) -
                              kLeastKeptWeight,
                          0.F);
      sums.diffuse.add(texel.diffuse, share, unit);
      if (any(!(texel.gloss == 0U))) gloss.add(texel.gloss, share, unit);
    }
    if (!any(gloss.weight > 0)) return;
    sums.gloss = {sums.gloss.light + gloss.light, sums.gloss.weight + gloss.weight};
    const Vector3<Real> parallax = unit_or(offset, direction) - direction;
    sums.parallax += parallax * gloss.weight;
    sums.parallax_squared += length_squared(parallax) * gloss.weight;
  }
};

/// The key views that one picture reads.
struct KeptLightView {
  struct Key {
    KeyTexels texels;
    float weight;
  };

  Table<Key> keys;
  float pixel_angle;  ///< Of the picture.
  bool omits_suns;    ///< Their direct light is not kept.
  /// Added to the sample number of the paths that bring noisy light.
  uint32_t noisy_samples;

  template <class Real>
  [[nodiscard]] Recalled<Real> at(const SurfaceOf<Real>& point, const Vector3<Real>& direction,
                                  Mask<Real> wanted) const {
    Recalled<Real> sums;
    for (uint32_t i = 0; i < keys.size; ++i) {
      const Key& key = keys.items[i];
      key.texels.add_light(point, direction, select(wanted, key.weight, 0.F), sums);
    }
    return sums;
  }
};

}  // namespace splatlight
