// Whole pictures: those large enough for a pilot, denoised ones, and light that glints.
#include "tests/core/pictures.h"

namespace splatlight {
namespace {

/// 819,200 samples, where a pilot needs 650,000.
RenderSettings piloted(Mode mode) { return raw_settings(mode, 128, 80); }

/// In `exact` mode, from pictures too small for a pilot.
Picture unguided(const Stage& stage, const Camera& camera, int side, uint32_t pictures) {
  RenderSettings settings = raw_settings(Mode::kExact, 409'600 / (side * side), side);
  Picture mean = take(stage, camera, settings);
  for (settings.seed = 1; settings.seed < pictures; ++settings.seed) {
    const Picture next = take(stage, camera, settings);
    for (size_t i = 0; i < mean.rgba.size(); ++i) {
      mean.rgba[i] = mix(mean.rgba[i], next.rgba[i], 1 / float(settings.seed + 1));
    }
  }
  return mean;
}

/// Inside a diffuse sphere, bounced light is the same everywhere, however unevenly it starts. Here
/// it starts from a small spot behind the camera, which gives a pilot much to learn.
Stage integrating_sphere() {
  constexpr float kAlbedo = 0.5F;
  PunctualLight spot{.type = PunctualLight::Type::kSpot,
                     .direction = {0, 0, 1},
                     .inner_cone = 0.4F,
                     .outer_cone = 0.5F};
  const float inner = std::cos(spot.inner_cone);
  const float solid_angle = 2 * kPi * (1 - inner + (inner - std::cos(spot.outer_cone)) / 3);
  // So that the wall in view has radiance 1.
  const float flux = 4 * kPi * kPi * (1 - kAlbedo) / (kAlbedo * kAlbedo);
  spot.intensity = Rgb(flux / solid_angle);
  Stage stage{{.lights = {spot}}};
  stage.sphere(Vec3(0), 1, diffuse(kAlbedo));
  return stage;
}
const Camera kInSphere = look({0, 0, 0.5}, {0, 0, -1});

/// Lit by a lamp that the camera cannot see, and mostly by way of the ceiling.
Stage uplit_room() {
  Stage stage;
  stage.box({-2, 0, -2}, {2, 3, 2}, diffuse(0.6F));
  stage.quad({-2, 0.01F, 2}, {4, 0, 0}, {0, 0, -4},
             {.base_color = {0.3F, 0.2F, 0.1F, 1}, .roughness = 0.3F});
  stage.quad({-1.99F, 0, -2}, {0, 3, 0}, {0, 0, 4}, {.base_color = {0.7F, 0.1F, 0.1F, 1}});
  stage.quad({-1.5F, 0.5F, -1.99F}, {1, 0, 0}, {0, 1, 0}, {.metallic = 1, .roughness = 0});
  stage.box({0.2F, 0.7F, -1.5F}, {1.5F, 0.75F, 0}, diffuse(0.4F));
  stage.sphere({-0.7F, 0.4F, -0.5F}, 0.4F, {.metallic = 1, .roughness = 0.4F});
  Material uplight = lamp(60);
  uplight.double_sided = false;
  stage.quad({0.8F, 2, 0.8F}, {0, 0, 0.6F}, {0.6F, 0, 0}, uplight);
  return stage;
}
const Camera kInRoom = look({0, 1.5, 1.9}, {0, 0.8, -2});

TEST(Pilots, KeepTheRadianceOfAnIntegratingSphere) {
  for (const Mode mode : kDetailedModes) {
    const Picture picture = take(integrating_sphere(), kInSphere, piloted(mode), 40'000);
    for (const Rect& quarter : picture.rect.squares(40)) {
      EXPECT_NEAR(mean_radiance(picture.crop(quarter)), 1, 0.03) << int(mode);
    }
  }
}

TEST(Pilots, KeepThePictureOfARoom) {
  const Picture reference = unguided(uplit_room(), kInRoom, 80, 3);
  for (const Mode mode : kDetailedModes) {
    const Errors errors = compare(take(uplit_room(), kInRoom, piloted(mode), 40'000), reference);
    EXPECT_NEAR(errors.energy, 0, mode == Mode::kExact ? 0.01 : 0.025) << int(mode);
    EXPECT_LT(errors.block, 0.07) << int(mode);
  }
}

/// What users get without flags, at a size that has a pilot.
class DefaultPictures : public testing::Test {
 protected:
  static constexpr int kSide = 160;
  static constexpr RenderSettings kSettings{.width = kSide, .height = kSide};

  void SetUp() override {
    if (!has_denoiser()) GTEST_SKIP() << "built without the denoiser";
  }
};

TEST_F(DefaultPictures, MatchThePathTracers) {
  const Errors errors = compare(take(uplit_room(), kInRoom, kSettings, 40'000),
                                unguided(uplit_room(), kInRoom, kSide, 5));
  EXPECT_NEAR(errors.energy, 0, 0.025);
  EXPECT_LT(errors.block, 0.09);
}

TEST_F(DefaultPictures, ShowAnIntegratingSphereWithoutNoise) {
  const Picture picture = take(integrating_sphere(), kInSphere, kSettings, 40'000);
  EXPECT_NEAR(mean_radiance(picture), 1, 0.035);
  float squares = 0;
  for (const Vec4& pixel : picture.rgba) squares += square(mean_of(Rgb(pixel)) - 1);
  EXPECT_LT(std::sqrt(squares / float(picture.rgba.size())), 0.04);
}

/// Light comes down at 37 degrees onto the middle of a dark, glossy floor, and its glint goes on
/// under a screen to a white wall at x = 2. All else is black, and the wall at x = -2 has a slot.
Stage glinting_floor() {
  Stage stage;
  const Material black = diffuse(0);
  stage.quad({-2, 0, 2}, {4, 0, 0}, {0, 0, -4},
             {.base_color = {Rgb(0.01F), 1}, .roughness = 0.35F});
  stage.quad({2, 0, -2}, {0, 0, 4}, {0, 3, 0}, diffuse(0.8F));
  stage.quad({0, 0.9F, -2}, {0, 0, 4}, {0, 2.1F, 0}, black);
  stage.quad({-2, 3, -2}, {4, 0, 0}, {0, 0, 4}, black);
  for (const float z : {-2.F, 2.F}) stage.quad({-2, 0, z}, {4, 0, 0}, {0, 3, 0}, black);
  for (const float y : {0.F, 2.F}) stage.quad({-2, y, -2}, {0, 0, 4}, {0, 1, 0}, black);
  return stage;
}
const Vec3 kDownToTheFloor(0.8F, -0.6F, 0);

/// One lobe only resembles the glint, so its blocks may be some 20% off.
void expect_the_same_glint(Stage stage, float energy_tolerance) {
  const Camera camera = look_straight({1, 1.6, 0}, {2, 1.6, 0}, 2);
  const auto picture = [&](Mode mode) {
    return take(stage, camera, raw_settings(mode, 512, 30), 60'000);
  };
  const Picture exact = picture(Mode::kExact);
  const Errors errors = compare(picture(Mode::kSplats), exact);
  EXPECT_NEAR(errors.energy, 0, energy_tolerance);
  EXPECT_LT(errors.block, 0.35);

  // The comparison says something only if the glint is most of the wall's light.
  stage.model.materials[0].specular = 0;
  EXPECT_LT(mean_radiance(picture(Mode::kExact)), 0.25 * mean_radiance(exact));
}

TEST(Glints, CarrySunlightToAWall) {
  Stage stage = glinting_floor();
  stage.model.lights = {{.type = PunctualLight::Type::kDirectional, .direction = kDownToTheFloor}};
  expect_the_same_glint(stage, 0.06F);
}

TEST(Glints, CarryASpotsLightToAWall) {
  Stage stage = glinting_floor();
  stage.model.lights = {{.type = PunctualLight::Type::kSpot,
                         .position = -2.F * kDownToTheFloor,
                         .direction = kDownToTheFloor,
                         .outer_cone = 0.35F}};
  expect_the_same_glint(stage, 0.06F);
}

TEST(Glints, CarryAPanelsLightToAWall) {
  Stage stage = glinting_floor();
  stage.quad({-1.9F, 1.3F, -0.15F}, {0, 0.3F, 0}, {0, 0, 0.3F}, lamp(10));
  // The splats put 12% too much of this one on the wall.
  expect_the_same_glint(stage, 0.18F);
}

}  // namespace
}  // namespace splatlight
