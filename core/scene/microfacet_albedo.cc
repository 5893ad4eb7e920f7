#include "core/scene/microfacet_albedo.h"

#include "core/math/sampler.h"

namespace splatlight {
namespace {

constexpr uint32_t kSteps = AlbedoTable::kSteps;

[[gnu::flatten]] Vec3 integrate(float cosine, float roughness) {
  constexpr uint32_t kSamples = 128;
  const Ggx<float> ggx{larger(square(roughness), 1e-4F)};
  const Vec3 out(safe_sqrt(1 - square(cosine)), 0, cosine);
  Vec3 sum(0);
  for (uint32_t i = 0; i < kSamples; ++i) {
    const Vec2 u = Sampler{0, i}.get(0);
    const Vec3 half = ggx.sample(out, u);
    const float in_z = mirror(out, half).z;
    const float kept = in_z > 0 ? ggx.unshadowed(out.z, in_z) : 0;
    const float grazing = schlick(saturate(dot(out, half)));
    sum += Vec3(kept * (1 - grazing), kept * grazing,
                2 * kPi * sheen_lobe(roughness, out, sample_sphere(u, 0.F)));
  }
  return sum / float(kSamples);
}

FlatVector<Vec3> make_entries() {
  FlatVector<Vec3> entries;
  for (uint32_t row = 0; row <= kSteps; ++row) {
    for (uint32_t column = 0; column <= kSteps; ++column) {
      entries.push_back(
          integrate(larger(square(float(row) / kSteps), 1e-4F), float(column) / kSteps));
    }
  }
  return entries;
}

}  // namespace

AlbedoTable microfacet_albedos() {
  static const FlatVector<Vec3> entries = make_entries();
  return {entries};
}

}  // namespace splatlight
