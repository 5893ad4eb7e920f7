#include "core/scene/materials/microfacet.h"

#include "core/math/sampler.h"

namespace splatlight {
namespace {

constexpr int kSteps = 32;
using Table = std::array<std::array<Vec3, kSteps + 1>, kSteps + 1>;

Vec3 integrate(float cosine, float roughness) {
  constexpr uint32_t kSamples = 128;
  const Ggx ggx{larger(square(roughness), 1e-4F)};
  const Vec3 out(safe_sqrt(1 - square(cosine)), 0, cosine);
  Vec3 sum(0);
  for (uint32_t i = 0; i < kSamples; ++i) {
    const Vec2 u = Sampler{0, i}.get(0);
    const Vec3 half = ggx.sample(out, u);
    const float in_z = reflect(-out, half).z;
    const float kept = in_z > 0 ? ggx.unshadowed(out.z, in_z) : 0;
    const float grazing = schlick(saturate(dot(out, half)));
    sum += Vec3(kept * (1 - grazing), kept * grazing,
                2 * kPi * sheen_lobe(roughness, out, sample_sphere(u, 0)));
  }
  return sum / float(kSamples);
}

/// Rows go by the root of the cosine, as most happens at grazing angles.
Table make_table() {
  Table table;
  for (int row = 0; row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column) {
      table[row][column] =
          integrate(larger(square(float(row) / kSteps), 1e-4F), float(column) / kSteps);
    }
  }
  return table;
}

}  // namespace

LobeAlbedo lobe_albedo(float cosine, float roughness) {
  static const Table table = make_table();
  const Vec2 place = min(Vec2(safe_sqrt(cosine), roughness), 0.9999F) * float(kSteps);
  const glm::ivec2 at(place);
  const Vec2 part = place - Vec2(at);
  const Vec3 albedo = mix(mix(table[at.x][at.y], table[at.x][at.y + 1], part.y),
                          mix(table[at.x + 1][at.y], table[at.x + 1][at.y + 1], part.y), part.x);
  return {albedo.x, albedo.y, albedo.z};
}

}  // namespace splatlight
