// Rough surfaces as tiny mirrors and fibres. Directions are local, with the normal along +Z.
#pragma once

#include "core/base/thresholds.h"
#include "core/math/record.h"
#include "core/math/warp.h"

namespace splatlight {

/// The GGX distribution with height-correlated masking, as glTF specifies.
template <class Real>
struct Ggx {
  Real alpha;

  [[nodiscard]] Mask<Real> is_smooth() const { return alpha < kSmoothAlpha; }

  /// The density of the facets that `out` sees, over the cosine between the two.
  [[nodiscard]] Real visible_facets(const Vector3<Real>& out, const Vector3<Real>& half) const {
    // Written with x and y, since 1 - z * z has no digits left at a sharp peak.
    const Real tilt = square(half.x) + square(half.y) + square(half.z * alpha);
    return (2 / kPi) * square(alpha) / (square(tilt) * (out.z + slant(out.z)));
  }
  /// The share of the facets that `out` sees which `in` sees too.
  [[nodiscard]] Real unshadowed(Real out_z, Real in_z) const {
    return in_z * (out_z + slant(out_z)) / (in_z * slant(out_z) + out_z * slant(in_z));
  }
  /// A facet that `out` sees (Dupuy and Benyoub, 2023).
  [[nodiscard]] Vector3<Real> sample(const Vector3<Real>& out, const Vector2<Real>& u) const {
    const Vector3<Real> stretch(alpha, alpha, 1);
    const Vector3<Real> view = normalize(out * stretch);
    return unit_or((sample_sphere(u, -view.z) + view) * stretch, {0, 0, 1});
  }

 private:
  [[nodiscard]] Real slant(Real z) const {
    return sqrt(square(alpha) + (1 - square(alpha)) * z * z);
  }
};

/// Where a facet reflects `out` to.
template <class Real>
Vector3<Real> mirror(const Vector3<Real>& out, const Vector3<Real>& half) {
  return half * (2 * dot(out, half)) - out;
}

/// Schlick's weight of the grazing colour.
template <class Real>
Real schlick(Real cosine) {
  return square(square(1 - cosine)) * (1 - cosine);
}

/// Of the ray that is bent into a medium `eta` times as dense; 0 if there is none.
template <class Real>
Real refracted_cosine(Real cosine, Real eta) {
  return safe_sqrt(1 - (1 - cosine * cosine) / (eta * eta));
}

/// Fresnel reflectance into that medium.
template <class Real>
Real fresnel(Real cosine, Real eta) {
  const Real inside = refracted_cosine(cosine, eta);
  const Real both = square((cosine - eta * inside) / (cosine + eta * inside)) +
                    square((eta * cosine - inside) / (eta * cosine + inside));
  return select(inside > 0, both * 0.5F, 1.F);
}

/// White sheen, times the cosine of `in`: Estevez and Kulla's fibres with Neubelt's visibility.
template <class Real>
Real sheen_lobe(Real roughness, const Vector3<Real>& out, const Vector3<Real>& in) {
  const Real power = 1 / larger(square(roughness), 0.04F);
  const Real sine = safe_sqrt(1 - square(normalize(out + in).z));
  const Real fibres = power_of_two(power * logarithm_to_two(sine));
  return (2 + power) * fibres * in.z / (8 * kPi * (in.z + out.z - in.z * out.z));
}

/// How much lobes reflect in all, of light from one direction.
template <class Real>
struct LobeAlbedoOf {
  Real head_on;  ///< GGX, per unit of the head-on colour.
  Real grazing;  ///< GGX, per unit of the grazing colour.
  Real sheen;
};

struct AlbedoTable {
  static constexpr uint32_t kSteps = 32;
  /// LobeAlbedos by roughness, in rows by the root of the cosine, as most happens at grazing
  /// angles.
  Table<Vec3> entries;

  template <class Real>
  [[nodiscard]] LobeAlbedoOf<Real> at(Real cosine, Real roughness) const {
    const Real row = smaller(safe_sqrt(cosine), 0.9999F) * float(kSteps);
    const Real column = smaller(saturate(roughness), 0.9999F) * float(kSteps);
    const auto along = [&](Uint<Real> first) {
      return blend(gather(entries, first), gather(entries, first + 1U), column - floor(column));
    };
    const Uint<Real> corner = to_uint(row) * (kSteps + 1) + to_uint(column);
    const Vector3<Real> albedo =
        blend(along(corner), along(corner + (kSteps + 1)), row - floor(row));
    return {albedo.x, albedo.y, albedo.z};
  }
};

}  // namespace splatlight
