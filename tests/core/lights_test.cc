#include <gtest/gtest.h>

#include <random>

#include "tests/core/stage.h"

namespace splatlight {
namespace {

using Type = PunctualLight::Type;

/// The irradiance at the origin of a white floor under the stage's lights.
float irradiance(Stage stage) {
  stage.quad({-0.01F, 0, 0.01F}, {0.02F, 0, 0}, {0, 0, -0.02F}, diffuse(1));
  return kPi * measure(stage.build(), look({0, 0.01, 0}, {0, 0, 0}, 1), Mode::kExact);
}

TEST(Lights, HaveTheStatedUnits) {
  const auto under = [](const PunctualLight& light) { return irradiance({{.lights = {light}}}); };
  const Vec3 down(0, -1, 0);
  EXPECT_NEAR(under({.type = Type::kDirectional, .intensity = Rgb(3), .direction = down}), 3, 1e-3);
  EXPECT_NEAR(under({.intensity = Rgb(8), .position = {0, 2, 0}}), 2, 1e-3);
  EXPECT_NEAR(under({Type::kSpot, Rgb(8), {0, 2, 0}, down}), 2, 1e-3);
  EXPECT_EQ(under({Type::kSpot, Rgb(8), {3, 2, 0}, down}), 0);
  EXPECT_EQ(under({.intensity = Rgb(8), .position = {0, 2, 0}, .range = 1}), 0);
}

TEST(Lights, ASquareLampGivesItsFormFactorNearAndFar) {
  for (const float height : {0.1F, 1.F, 20.F}) {
    Stage stage;
    stage.quad({-1, height, -1}, {2, 0, 0}, {0, 0, 2}, lamp(1));
    const float sine = 1 / std::sqrt(1 + height * height);
    const float expected = 4 * sine * std::atan(sine);
    EXPECT_NEAR(irradiance(stage), expected, 0.003 * expected) << "height " << height;
  }
}

TEST(Lights, ASingleSidedLampShinesOnlyForward) {
  Stage stage;
  Material material = lamp(1);
  material.double_sided = false;
  stage.quad({-1, 1, -1}, {0, 0, 2}, {2, 0, 0}, material);
  EXPECT_EQ(irradiance(stage), 0);
}

TEST(Lights, ManyLampsAddUp) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> uniform(-4, 4);
  Stage stage;
  float expected = 0;
  for (int i = 0; i < 2000; ++i) {
    const Vec3 position(uniform(random), uniform(random), uniform(random));
    const float intensity = 5 + uniform(random);
    stage.model.lights.push_back({.intensity = Rgb(intensity), .position = position});
    expected += intensity * larger(position.y, 0) / std::pow(length(position), 3.F);
  }
  EXPECT_NEAR(irradiance(stage), expected, 0.01 * expected);
}

TEST(Lights, AMapsSunLightsFromWhereItIsSeen) {
  constexpr uint32_t kWidth = 128;
  Stage stage{.sky = {kWidth, kWidth / 2, std::vector(kWidth * kWidth / 2, Rgb(0.1F))}};
  stage.sky.pixels[16 * kWidth + kWidth / 2] += Rgb(1000);
  const float polar = 16.5F / 64 * kPi;
  const float sun = 1000 * square(2 * kPi / kWidth) * std::sin(polar) * std::cos(polar);
  for (const float rotation : {0.F, kPi / 2}) {
    stage.sky.rotation = rotation;
    EXPECT_NEAR(irradiance(stage), 0.1 * kPi + sun, 0.01);
    // The map's middle is -Z, which a quarter turn about +Y takes to -X.
    const WorldPoint towards(-std::sin(rotation), 1, -std::cos(rotation));
    EXPECT_GT(measure(stage.build(), look({0, 0, 0}, towards, 10), Mode::kExact), 10);
  }
}

/// A room whose roof is open in the middle, or has a pane of this thickness there.
float skylit_room(std::optional<float> pane, bool sun, Mode mode) {
  Stage stage;
  const Material wall = diffuse(0.5F);
  stage.box({-2.1F, -0.1F, -2.1F}, {2.1F, 0, 2.1F}, wall);
  for (const float side : {-2.F, 2.F}) {
    stage.quad({side, 0, -2}, {0, 3, 0}, {0, 0, 4}, wall);
    stage.quad({-2, 0, side}, {0, 3, 0}, {4, 0, 0}, wall);
    stage.quad({side, 3, -2}, {-0.75F * side, 0, 0}, {0, 0, 4}, wall);
  }
  if (pane == 0.F) stage.quad({-1, 3.01F, -3}, {2, 0, 0}, {0, 0, 6}, glass(false));
  if (pane > 0.F) stage.box({-1, 3.01F, -3}, {1, 3.01F + *pane, 3}, glass(true));
  if (sun) {
    stage.model.lights = {{.type = Type::kDirectional, .direction = normalize(Vec3(0.3F, -1, 0))}};
  } else {
    stage.quad({-0.2F, 6, -0.2F}, {0.4F, 0, 0}, {0, 0, 0.4F}, lamp(100));
  }
  return measure(stage.build(), look({0, 2, 1.9}, {0, 0, 0}), mode);
}

TEST(Lights, PassThroughPanes) {
  for (const Mode mode : {Mode::kExact, Mode::kSplats, Mode::kSplatsOnly}) {
    for (const bool sun : {true, false}) {
      const float open = skylit_room({}, sun, mode);
      EXPECT_NEAR(skylit_room(0.F, sun, mode) / open, 0.96, 0.025) << int(mode) << sun;
      EXPECT_NEAR(skylit_room(0.006F, sun, mode) / open, 0.92, 0.025) << int(mode) << sun;
    }
  }
}

TEST(Lights, PassThroughATintedBulb) {
  Stage stage{{.lights = {{.intensity = Rgb(4), .position = {0, 2, 0}}}}};
  Material tinted = glass(false);
  tinted.base_color = {0.5F, 0.5F, 0.5F, 1};
  stage.sphere({0.003F, 2, 0.002F}, 0.05F, tinted);
  EXPECT_NEAR(irradiance(stage), 0.5 * 0.96, 0.005);
}

TEST(Lights, GlassVanishesUnderAnEvenSky) {
  for (const bool solid : {false, true}) {
    Stage stage{.sky = {2, 2, std::vector(4, Rgb(1))}};
    stage.sphere({0, 1.1F, 0}, 1, glass(solid));
    stage.box({1, 0.5F, -1}, {3, 0.6F, 1}, glass(solid));
    EXPECT_NEAR(irradiance(stage), kPi, 0.015 * kPi) << solid;
  }
}

}  // namespace
}  // namespace splatlight
