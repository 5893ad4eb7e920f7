#include <gtest/gtest.h>

#include <random>

#include "core/integrator/guide.h"
#include "core/kernels/bsdf/bsdf.h"
#include "core/scene/images.h"
#include "core/scene/microfacet_albedo.h"

namespace splatlight {
namespace {

constexpr Vec3 kUp(0, 0, 1);

/// White, so that any loss is the model's.
std::vector<std::pair<std::string, Shading>> shadings(float roughness) {
  const Shading plastic{.normal = kUp,
                        .outward = kUp,
                        .color = Rgb(1),
                        .roughness = roughness,
                        .specular = 1,
                        .head_on = Rgb(0.04F)};
  const auto with = [&](auto change) {
    Shading shading = plastic;
    change(shading);
    return shading;
  };
  return {
      {"diffuse", {kUp, kUp, Rgb(1)}},
      {"plastic", plastic},
      {"metal", with([](Shading& c) { c.metallic = 1; })},
      {"half metal", with([](Shading& c) { c.metallic = 0.5F; })},
      {"sheet", with([](Shading& c) { c.transmission = 1; })},
      {"into glass", with([](Shading& c) { c.transmission = 1, c.eta = 1.5F; })},
      {"out of glass", with([](Shading& c) { c.transmission = 1, c.eta = 1 / 1.5F; })},
      {"milky glass", with([](Shading& c) { c.transmission = 0.5F, c.eta = 1.5F; })},
      {"clearcoat", with([&](Shading& c) { c.clearcoat = 1, c.clearcoat_roughness = roughness; })},
      {"sheen", with([&](Shading& c) { c.sheen = Rgb(1), c.sheen_roughness = roughness; })}};
}

Vec3 arriving(float cosine) { return {-std::sqrt(1 - cosine * cosine), 0, -cosine}; }

// Bins of equal solid angle.
constexpr int kRows = 16;
constexpr int kColumns = 16;

size_t bin_of(Vec3 direction) {
  const int row = std::min(int((direction.z + 1) / 2 * kRows), kRows - 1);
  const float turns = std::atan2(direction.y, direction.x) / (2 * kPi) + 0.5F;
  return size_t(row) * kColumns + size_t(std::min(int(turns * kColumns), kColumns - 1));
}

/// The chance of each bin, by integrating the pdf that the BSDF claims.
std::vector<double> expected_bins(const Bsdf<float>& bsdf) {
  constexpr int kSteps = 512;
  std::vector<double> bins(size_t{kRows} * kColumns);
  for (int i = 0; i < kSteps; ++i) {
    // Steps in angle, since peaks near the poles are narrow in z.
    const int row = i * kRows / kSteps;
    const double from = std::acos(2.0 * row / kRows - 1);
    const double step = (from - std::acos(2.0 * (row + 1) / kRows - 1)) * kRows / kSteps;
    const double polar = from - (i % (kSteps / kRows) + 0.5) * step;
    for (int j = 0; j < kSteps; ++j) {
      const Vec3 direction(float(std::sin(polar)) * unit_circle((float(j) + 0.5F) / kSteps),
                           std::cos(polar));
      for (const Lobe lobe : kLobes) {
        bins[bin_of(direction)] +=
            bsdf.evaluate(lobe, direction).pdf * std::sin(polar) * step * 2 * kPi / kSteps;
      }
    }
  }
  return bins;
}

TEST(Materials, SampleThePdfThatTheyClaim) {
  constexpr int kSamples = 50'000;
  std::mt19937 random(1);
  const auto uniform = [&] { return float(random() >> 8) * 0x1p-24F; };
  for (const auto& [roughness, cosine] : {std::pair(0.45F, 0.9F), {0.8F, 0.35F}}) {
    for (const auto& [name, shading] : shadings(roughness)) {
      const Bsdf<float> bsdf(microfacet_albedos(), shading, arriving(cosine));
      const std::vector<double> chances = expected_bins(bsdf);
      std::vector<int> counts(chances.size());
      for (int i = 0; i < kSamples; ++i) {
        const BsdfSample scatter = bsdf.sample({uniform(), uniform()});
        if (scatter.pdf < kInfinity) ++counts[bin_of(scatter.direction)];
      }
      double chi_square = 0;
      int freedom = 0;
      for (size_t bin = 0; bin < counts.size(); ++bin) {
        const double expected = chances[bin] * kSamples;
        chi_square += square(counts[bin] - expected) / std::max(expected, 5.0);
        freedom += int(expected > 0);
      }
      EXPECT_LT(chi_square, freedom + 4.5 * std::sqrt(2.0 * freedom))
          << name << ", roughness " << roughness << ", cosine " << cosine;
    }
  }
}

float albedo_of(const Shading& shading, float cosine, const GuideCell<float>& guide = {}) {
  constexpr uint32_t kSamples = 16384;
  const Bsdf<float> bsdf(microfacet_albedos(), shading, arriving(cosine));
  double sum = 0;
  for (uint32_t i = 0; i < kSamples; ++i)
    sum += max_of(bsdf.sample(Sampler{7, i}.get(0), guide).weight);
  return float(sum / kSamples);
}

TEST(Materials, ReflectAsMuchWhateverGuidesThem) {
  std::mt19937 random(2);
  CellFinds finds;
  for (float& weight : finds.light) weight = random() % 3 == 0 ? float(random() % 100) : 0;
  const Guide guide(FlatVector<CellSplit>(1), {&finds, 1});
  const GuideView view = guide.view();
  for (const float roughness : {0.F, 0.5F, 1.F}) {
    for (const auto& [name, shading] : shadings(roughness)) {
      EXPECT_NEAR(albedo_of(shading, 0.7F, {view, 0}), albedo_of(shading, 0.7F), 0.015)
          << name << ", roughness " << roughness;
    }
  }
}

TEST(Materials, GainNoEnergyInAWhiteFurnace) {
  for (const float roughness : {0.F, 0.1F, 0.3F, 0.6F, 1.F}) {
    for (const auto& [name, shading] : shadings(roughness)) {
      for (const float cosine : {1.F, 0.7F, 0.3F, 0.05F}) {
        const float albedo = albedo_of(shading, cosine);
        EXPECT_LT(albedo, 1.01) << name << ", roughness " << roughness << ", cosine " << cosine;
        // Rough facets lose what would have bounced between them; smooth ones lose nothing.
        EXPECT_GT(albedo, roughness == 0 ? 0.98 : 0.25) << name << ", roughness " << roughness;
      }
    }
  }
}

TEST(Materials, PredictTheirOwnMeanReflectance) {
  for (auto [name, shading] : shadings(0.3F)) {
    shading.color = Rgb(0.2F);
    if (!shading.is_matte()) continue;
    float mean = 0;
    for (int i = 0; i < 16; ++i) mean += albedo_of(shading, std::sqrt((float(i) + 0.5F) / 16)) / 16;
    EXPECT_NEAR(MeanReflectance(microfacet_albedos(), shading).total.x, mean, 0.02) << name;
  }
}

TEST(Textures, WrapAndDecode) {
  const Images images({{2, 1, {0, 0, 0, 255, 188, 188, 188, 255}}});
  const auto at = [&](float u, Wrap wrap) {
    const Texture texture{.image = 0, .wrap_u = wrap};
    return sample_texture(images.view(), images.slot(texture), Vec2(u, 0.5F), /*srgb=*/true).x;
  };
  EXPECT_NEAR(at(0.75F, Wrap::kRepeat), 0.5, 0.005);
  EXPECT_NEAR(at(0.5F, Wrap::kRepeat), 0.25, 0.005);
  EXPECT_NEAR(at(-0.25F, Wrap::kRepeat), 0.5, 0.005);
  EXPECT_EQ(at(-0.25F, Wrap::kMirror), 0);
  EXPECT_EQ(at(1.25F, Wrap::kRepeat), 0);
  EXPECT_NEAR(at(1.25F, Wrap::kClamp), 0.5, 0.005);
  EXPECT_TRUE(std::isfinite(at(std::nanf(""), Wrap::kRepeat)));
}

}  // namespace
}  // namespace splatlight
