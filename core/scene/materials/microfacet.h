// Rough surfaces as tiny mirrors and fibres. Directions are local, with the normal along +Z.
#pragma once

#include "core/math/warp.h"

namespace splatlight {

/// The GGX distribution with height-correlated masking, as glTF specifies.
struct Ggx {
  float alpha;

  [[nodiscard]] bool is_smooth() const { return alpha < 1e-3F; }

  [[nodiscard]] float facets(Vec3 half) const {
    // Written with x and y, since 1 - z * z has no digits left at a sharp peak.
    return 1 / (kPi * square((square(half.x) + square(half.y)) / alpha + square(half.z) * alpha));
  }
  /// The density of the facets that `out` sees, over the cosine between the two.
  [[nodiscard]] float visible_facets(Vec3 out, Vec3 half) const {
    return 2 * facets(half) / (out.z + slant(out.z));
  }
  /// The share of the facets that `out` sees which `in` sees too.
  [[nodiscard]] float unshadowed(float out_z, float in_z) const {
    return in_z * (out_z + slant(out_z)) / (in_z * slant(out_z) + out_z * slant(in_z));
  }
  /// A facet that `out` sees (Dupuy and Benyoub, 2023).
  [[nodiscard]] Vec3 sample(Vec3 out, Vec2 u) const {
    const Vec3 stretch(alpha, alpha, 1);
    const Vec3 view = normalize(out * stretch);
    return unit_or((sample_sphere(u, -view.z) + view) * stretch, {0, 0, 1});
  }

 private:
  [[nodiscard]] float slant(float z) const {
    return std::sqrt(square(alpha) + (1 - square(alpha)) * z * z);
  }
};

/// Schlick's weight of the grazing colour.
inline float schlick(float cosine) { return square(square(1 - cosine)) * (1 - cosine); }

/// Fresnel reflectance into a medium `eta` times as dense.
inline float fresnel(float cosine, float eta) {
  const float squared = 1 - (1 - cosine * cosine) / (eta * eta);
  if (squared <= 0) return 1;
  const float inside = std::sqrt(squared);
  return (square((cosine - eta * inside) / (cosine + eta * inside)) +
          square((eta * cosine - inside) / (eta * cosine + inside))) /
         2;
}

/// White sheen, times the cosine of `in`: Estevez and Kulla's fibres with Neubelt's visibility.
inline float sheen_lobe(float roughness, Vec3 out, Vec3 in) {
  const float power = 1 / larger(square(roughness), 0.04F);
  const float sine = safe_sqrt(1 - square(normalize(out + in).z));
  return (2 + power) * std::pow(sine, power) * in.z / (8 * kPi * (in.z + out.z - in.z * out.z));
}

/// How much lobes reflect in all, of light from one direction.
struct LobeAlbedo {
  float head_on;  ///< GGX, per unit of the head-on colour.
  float grazing;  ///< GGX, per unit of the grazing colour.
  float sheen;
};
LobeAlbedo lobe_albedo(float cosine, float roughness);

}  // namespace splatlight
