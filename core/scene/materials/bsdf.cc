#include "core/scene/materials/bsdf.h"

#include "core/math/sampler.h"

namespace splatlight {
namespace {

constexpr float kCoatHeadOn = 0.04F;

/// How far reflectance has gone from its head-on colour to its grazing one.
float grazing_part(const Coating& coating, float cosine) {
  if (coating.eta == 1) return schlick(cosine);
  const float head_on = square((coating.eta - 1) / (coating.eta + 1));
  return saturate((fresnel(cosine, coating.eta) - head_on) / (1 - head_on));
}

/// Reflectances, given the weights of the head-on and the grazing colour.
Rgb non_metal(const Coating& coating, float head_on, float grazing) {
  return coating.specular * (coating.head_on * head_on + grazing);
}
Rgb specular_layer(const Coating& coating, float head_on, float grazing) {
  return mix(non_metal(coating, head_on, grazing), coating.color * head_on + grazing,
             coating.metallic);
}

/// What each layer returns of light from one direction.
struct Layers {
  float coat = 0;
  Rgb sheen{0};
  float sheen_scale = 0;  ///< Of the sheen lobe.
  float under_coats = 1;
  Rgb specular, diffuse;

  Layers(const Coating& coating, float cosine) {
    if (coating.clearcoat > 0) {
      const LobeAlbedo albedo = lobe_albedo(cosine, coating.clearcoat_roughness);
      coat = coating.clearcoat * (kCoatHeadOn * albedo.head_on + albedo.grazing);
      under_coats = 1 - coat;
    }
    if (max_of(coating.sheen) > 0) {
      const float albedo = lobe_albedo(cosine, coating.sheen_roughness).sheen;
      sheen_scale = under_coats / larger(albedo, 1);
      sheen = coating.sheen * (sheen_scale * albedo);
      under_coats -= max_of(sheen);
    }
    LobeAlbedo albedo = lobe_albedo(cosine, coating.roughness);
    if (coating.eta != 1) {
      albedo.grazing = grazing_part(coating, cosine);
      albedo.head_on = 1 - albedo.grazing;
    }
    specular = under_coats * specular_layer(coating, albedo.head_on, albedo.grazing);
    const float entering = 1 - max_of(non_metal(coating, albedo.head_on, albedo.grazing));
    diffuse = coating.color *
              (under_coats * entering * (1 - coating.metallic) * (1 - coating.transmission));
  }

  [[nodiscard]] Rgb gloss() const { return specular + sheen + coat; }
};

/// The cosine-weighted mean over all directions, by Gauss's rule with two points.
Rgb mean_over_directions(const Coating& coating, auto part) {
  return 0.364F * part(Layers(coating, 0.355F)) + 0.636F * part(Layers(coating, 0.845F));
}

}  // namespace

bool Coating::is_matte() const {
  return transmission * (1 - metallic) < 0.1F &&
         (roughness >= 0.7F || max_of(specular_layer(*this, 1, 0)) < 0.15F);
}

Rgb Coating::gloss_reflectance(float cosine) const {
  return is_lambertian() ? Rgb(0) : Layers(*this, cosine).gloss();
}

Rgb Coating::diffuse_reflectance() const {
  if (is_lambertian()) return color;
  return mean_over_directions(*this, [](const Layers& layers) { return layers.diffuse; });
}

Rgb Coating::mean_reflectance() const {
  if (is_lambertian()) return color;
  return mean_over_directions(*this,
                              [](const Layers& layers) { return layers.diffuse + layers.gloss(); });
}

Rgb Coating::transmittance(float cosine) const {
  const float grazing = grazing_part(*this, cosine);
  const float entering = 1 - max_of(non_metal(*this, 1 - grazing, grazing));
  // Light crosses a solid's surface twice, and takes its colour once.
  return (eta == 1 ? color : sqrt(color)) * (entering * (1 - metallic) * transmission);
}

Bsdf::Bsdf(const Coating& coating, Vec3 direction)
    : coating_(coating),
      basis_(coating.normal),
      out_(basis_.to_local(-direction)),
      base_{square(coating.roughness)},
      coat_{square(coating.clearcoat_roughness)},
      diffuse_(coating.color) {
  if (coating.is_lambertian()) return;
  out_.z = smaller(larger(out_.z, 1e-4F), 1);
  const Layers layers(coating, out_.z);
  diffuse_ = layers.diffuse;
  sheen_ = coating.sheen * layers.sheen_scale;
  sheen_albedo_ = layers.sheen;
  under_coats_ = layers.under_coats;

  float specular = mean_of(layers.specular);
  float transmitted = 0;
  if (coating.transmission > 0) {
    transmitted = under_coats_ * mean_of(coating.transmittance(out_.z));
    // Tilted facets transmit where the mean one reflects all, and the other way round.
    const float doubt = base_.is_smooth() ? 0 : 0.3F * coating.roughness * coating.transmission;
    // A pane reflects little, but often of something bright.
    specular = larger(specular, specular > 0 ? 0.2F * transmitted : 0) + doubt;
    transmitted += doubt;
  }
  chances_ = {mean_of(diffuse_albedo()), specular, transmitted, layers.coat};
  const float total = chances_[0] + chances_[1] + chances_[2] + chances_[3];
  const float scale = total > 1e-12F ? 1 / total : 0;
  for (float& share : chances_) share *= scale;
  rough_chance_ = chance(Lobe::kDiffuse) + (coat_.is_smooth() ? 0 : chance(Lobe::kClearcoat)) +
                  (base_.is_smooth() ? 0 : chance(Lobe::kSpecular) + chance(Lobe::kTransmission));
}

Rgb Bsdf::facet_color(Lobe lobe, float cosine) const {
  if (lobe == Lobe::kClearcoat) {
    return Rgb(coating_.clearcoat * (kCoatHeadOn + (1 - kCoatHeadOn) * schlick(cosine)));
  }
  if (lobe == Lobe::kTransmission) return under_coats_ * coating_.transmittance(cosine);
  const float grazing = grazing_part(coating_, cosine);
  return under_coats_ * specular_layer(coating_, 1 - grazing, grazing);
}

LobeValue Bsdf::evaluate_local(Lobe lobe, Vec3 in) const {
  const float cosine = lobe == Lobe::kTransmission ? -in.z : in.z;
  if (cosine <= 1e-6F) return {};
  if (lobe == Lobe::kDiffuse) {
    Rgb value = diffuse_ * (cosine * (1 / kPi));
    if (max_of(sheen_) > 0) value += sheen_ * sheen_lobe(coating_.sheen_roughness, out_, in);
    return {value, chance(lobe) * cosine * (1 / kPi)};
  }
  const Ggx& ggx = facets(lobe);
  if (ggx.is_smooth()) return {};
  const float eta = coating_.eta;
  const bool refracts = lobe == Lobe::kTransmission && eta != 1;
  // A sheet transmits as it reflects, but to the other side.
  Vec3 half = unit_or(refracts ? out_ + in * eta : out_ + Vec3(in.x, in.y, cosine), {0, 0, 1});
  if (half.z < 0) half = -half;
  const float out_half = dot(out_, half);
  float density = ggx.visible_facets(out_, half);
  if (refracts) {
    const float in_half = dot(in, half);
    if (out_half <= 0 || in_half >= 0) return {};
    density *= out_half * -in_half / square(in_half + out_half / eta);
  } else {
    density *= 0.25F;
  }
  return {facet_color(lobe, saturate(out_half)) * (density * ggx.unshadowed(out_.z, cosine)),
          chance(lobe) * density};
}

LobeValue Bsdf::evaluate(Lobe lobe, Vec3 direction) const {
  const bool crosses = dot(direction, coating_.outward) < 0;
  if (chance(lobe) == 0 || crosses != (lobe == Lobe::kTransmission)) return {};
  return evaluate_local(lobe, basis_.to_local(direction));
}

Rgb Bsdf::response(Vec3 direction, float light_density) const {
  Rgb sum(0);
  for (const Lobe lobe : kLobes) {
    if (chance(lobe) == 0) continue;
    const LobeValue part = evaluate(lobe, direction);
    sum += part.value * mis_weight(light_density, part.density);
  }
  return sum;
}

Scatter Bsdf::sample(Vec2 u) const {
  size_t index = 0;
  while (index < chances_.size() && u.x >= chances_[index]) u.x -= chances_[index++];
  if (index == chances_.size()) return {};
  u.x = smaller(u.x / chances_[index], kAlmostOne);

  Scatter scatter{.lobe = kLobes[index], .spread = kDiffuseSpread};
  const Lobe lobe = scatter.lobe;
  const Ggx& ggx = facets(lobe);
  const bool smooth = lobe != Lobe::kDiffuse && ggx.is_smooth();
  Vec3 in;
  if (lobe == Lobe::kDiffuse) {
    in = sample_cosine(u);
  } else {
    const Vec3 half = smooth ? Vec3(0, 0, 1) : ggx.sample(out_, u);
    in = reflect(-out_, half);
    if (lobe == Lobe::kTransmission) {
      in = coating_.eta == 1 ? Vec3(in.x, in.y, -in.z) : refract(-out_, half, 1 / coating_.eta);
    }
    const float narrowing = lobe == Lobe::kTransmission ? 0.25F : larger(out_.z, 0.25F);
    scatter.spread = smooth ? 0 : smaller(ggx.alpha * narrowing, kDiffuseSpread);
  }
  scatter.direction = basis_.to_world(in);
  const float height = dot(scatter.direction, coating_.outward);
  if (!(lobe == Lobe::kTransmission ? height < 0 : height > 0)) return {.lobe = lobe};
  if (smooth) {
    scatter.weight = facet_color(lobe, out_.z) / chance(lobe);
  } else if (const LobeValue found = evaluate_local(lobe, in); found.density > 0) {
    scatter.weight = found.value * (1 / found.density);
    scatter.density = found.density;
  }
  return scatter;
}

}  // namespace splatlight
