// How glTF's material scatters light: a diffuse or transmitting base under a specular layer, sheen
// and a clear coat. Each layer gets what those above do not reflect, so none gains energy.
#pragma once

#include <array>
#include <cstdint>

#include "core/scene/materials/microfacet.h"

namespace splatlight {

/// A material's values at one point. The defaults make it purely diffuse.
struct Coating {
  Vec3 normal;   ///< For shading.
  Vec3 outward;  ///< The true normal. Both are on the viewer's side.
  Rgb color;
  float metallic = 0;
  float roughness = 1;
  float specular = 0;
  Rgb head_on{0};  ///< Reflectance of the non-metal along its normal.
  float transmission = 0;
  float eta = 1;  ///< Index of refraction beyond, over that on the viewer's side. 1 for a sheet.
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  Rgb sheen{0};
  float sheen_roughness = 0;

  [[nodiscard]] bool is_lambertian() const {
    return metallic + specular + transmission + clearcoat + max_of(sheen) == 0;
  }
  /// Whether it looks much the same from all sides, so that one colour can stand for it.
  [[nodiscard]] bool is_matte() const;
  /// The share of light from one direction that its glossy layers reflect.
  [[nodiscard]] Rgb gloss_reflectance(float cosine) const;
  /// The share of light from any direction that its base reflects.
  [[nodiscard]] Rgb diffuse_reflectance() const;
  /// Both, of light from all around.
  [[nodiscard]] Rgb mean_reflectance() const;
  /// The share of light that crosses it, were it perfectly smooth.
  [[nodiscard]] Rgb transmittance(float cosine) const;
};

enum class Lobe : uint8_t { kDiffuse, kSpecular, kTransmission, kClearcoat };
inline constexpr std::array kLobes{Lobe::kDiffuse, Lobe::kSpecular, Lobe::kTransmission,
                                   Lobe::kClearcoat};

struct LobeValue {
  Rgb value{0};       ///< Times the cosine.
  float density = 0;  ///< Per solid angle, the chance of the lobe included.
};

struct Scatter {
  Vec3 direction{0};
  Rgb weight{0};              ///< Zero if the path ends.
  float density = kInfinity;  ///< As LobeValue's; infinite from a smooth lobe.
  Lobe lobe = Lobe::kDiffuse;
  float spread = 0;  ///< About the lobe's narrowest half-width, in radians.
};

inline constexpr float kDiffuseSpread = 0.5F;

/// A coating as seen along one direction. It refers to the coating.
class Bsdf {
 public:
  Bsdf(const Coating& coating, Vec3 direction);

  [[nodiscard]] Scatter sample(Vec2 u) const;
  [[nodiscard]] LobeValue evaluate(Lobe lobe, Vec3 direction) const;
  /// All lobes times the cosine, each weighted against a light sample of this density.
  [[nodiscard]] Rgb response(Vec3 direction, float light_density) const;

  /// How often `sample` takes a lobe.
  [[nodiscard]] float chance(Lobe lobe) const { return chances_[size_t(lobe)]; }
  /// False if every lobe is smooth.
  [[nodiscard]] bool takes_light_samples() const { return rough_chance_ > 0; }
  [[nodiscard]] bool is_lit_from_behind() const {
    return chance(Lobe::kTransmission) > 0 && !base_.is_smooth();
  }
  /// The weight that the diffuse lobe's samples have on average.
  [[nodiscard]] Rgb diffuse_albedo() const { return diffuse_ + sheen_albedo_; }

 private:
  [[nodiscard]] const Ggx& facets(Lobe lobe) const {
    return lobe == Lobe::kClearcoat ? coat_ : base_;
  }
  /// What a facet of the lobe passes on of light at this cosine to it.
  [[nodiscard]] Rgb facet_color(Lobe lobe, float cosine) const;
  [[nodiscard]] LobeValue evaluate_local(Lobe lobe, Vec3 in) const;

  const Coating& coating_;
  Basis basis_;
  Vec3 out_;
  Ggx base_, coat_;
  Rgb diffuse_;
  Rgb sheen_{0}, sheen_albedo_{0};
  float under_coats_ = 1;  ///< The share of light that reaches the specular layer.
  std::array<float, kLobes.size()> chances_{1, 0, 0, 0};
  float rough_chance_ = 1;
};

}  // namespace splatlight
