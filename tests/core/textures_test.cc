// What colour, alpha and emission look like in a picture, and what they do to other surfaces.
#include "tests/core/card.h"
#include "tests/core/pictures.h"

namespace splatlight {
namespace {

constexpr Quarters<Texel> kPalette{
    {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {188, 188, 188, 255}}};
constexpr Rgb kRed(1, 0, 0);
constexpr Rgb kGreen(0, 1, 0);
constexpr Rgb kBlue(0, 0, 1);
constexpr Rgb kGrey(0.503F);  ///< 188 in sRGB.

Stage sunlit() { return {{.lights = {sun_from({0, 0, 1})}}}; }

/// In the middle of each quarter of a card at z = 0, as seen from z = 1.
void expect_quarters(const Stage& stage, const Quarters<Rgb>& expected, float tolerance = 0.005F) {
  for (const Mode mode : kDetailedModes) {
    const Picture picture =
        take(stage, look_straight({0, 0, 1}, {0, 0, 0}, 2), raw_settings(mode, 256, 24));
    for (int i = 0; i < 4; ++i) {
      const Rect middle{2 + i % 2 * 12, 2 + i / 2 * 12, 8, 8};
      EXPECT_TRUE(is_near(mean_color(picture.crop(middle)), expected[i], tolerance))
          << "mode " << int(mode) << ", quarter " << i;
    }
  }
}

TEST(ColorTextures, StandUprightAndTakeTheirFactor) {
  Stage stage = sunlit();
  Material material = diffuse(0.5F);
  material.base_color_texture = paint(stage, kPalette);
  stage.add(card(), material);
  expect_quarters(stage, {kRed / 2.F, kGreen / 2.F, kBlue / 2.F, kGrey / 2.F});
}

TEST(ColorTextures, FollowTheUvSetThatTheyName) {
  Mesh mesh = card();
  mesh.uvs[1] = {{1, 1}, {0, 1}, {0, 0}, {1, 0}};
  for (const int set : {0, 1}) {
    Stage stage = sunlit();
    Material material = diffuse(1);
    material.base_color_texture = paint(stage, kPalette);
    material.base_color_texture.uv_set = set;
    stage.add(mesh, material);
    expect_quarters(stage, set == 0 ? Quarters<Rgb>{kRed, kGreen, kBlue, kGrey}
                                    : Quarters<Rgb>{kGreen, kRed, kGrey, kBlue});
  }
}

TEST(ColorTextures, FollowTheirTransformAndWrap) {
  const auto showing = [](const glm::mat3x2& transform, Wrap wrap) {
    Stage stage = sunlit();
    Material material = diffuse(1);
    material.base_color_texture = paint(stage, kPalette);
    material.base_color_texture.transform = transform;
    material.base_color_texture.wrap_u = wrap;
    stage.add(card(), material);
    return stage;
  };
  const glm::mat3x2 quarter_turn({0, 1}, {-1, 0}, {1, 0});
  expect_quarters(showing(quarter_turn, Wrap::kRepeat), {kGreen, kGrey, kRed, kBlue});
  const glm::mat3x2 shift({1, 0}, {0, 1}, {1.5F, 0});
  expect_quarters(showing(shift, Wrap::kRepeat), {kGreen, kRed, kGrey, kBlue});
  expect_quarters(showing(shift, Wrap::kClamp), {kGreen, kGreen, kGrey, kGrey});
  expect_quarters(showing(shift, Wrap::kMirror), {kRed, kRed, kBlue, kBlue});
}

TEST(VertexColors, AreInterpolatedAndTakeTheFactor) {
  Mesh mesh = card();
  for (const Vec2 uv : mesh.uvs[0]) mesh.colors.emplace_back(uv, 1, 1);
  Stage stage = sunlit();
  stage.add(mesh, diffuse(0.8F));
  expect_quarters(
      stage, {{{0.2F, 0.2F, 0.8F}, {0.6F, 0.2F, 0.8F}, {0.2F, 0.6F, 0.8F}, {0.6F, 0.6F, 0.8F}}});
}

TEST(VertexColors, AndTexturesTintEveryBounce) {
  const Rgb tint(1, 0.8F, 0.4F);
  Stage stage;
  Material material = lamp(1, 1);
  material.base_color_texture = paint(stage, {kPalette[3], kPalette[3], kPalette[3], kPalette[3]});
  stage.box(Vec3(-1), Vec3(1), material);
  Mesh& box = stage.model.meshes[0];
  box.colors.assign(box.positions.size(), {tint, 1});
  box.uvs[0].assign(box.positions.size(), Vec2(0.5F));
  for (const Mode mode : {Mode::kExact, Mode::kSplats, Mode::kSplatsOnly}) {
    const Picture picture = take(stage, look({0, 0, 0.5}, {0, 0, -1}), raw_settings(mode, 64));
    EXPECT_TRUE(is_near(mean_color(picture), 1.F / (1.F - tint * kGrey), 0.02F)) << int(mode);
  }
}

/// A black card at `z`, whose quarters have the alphas 0, 0.4, 0.6 and 1.
void add_screen(Stage& stage, float z, AlphaMode mode, float cutoff) {
  Material material = diffuse(0);
  material.alpha_mode = mode;
  material.alpha_cutoff = cutoff;
  material.base_color_texture =
      paint(stage, {{{0, 0, 0, 0}, {0, 0, 0, 102}, {0, 0, 0, 153}, {0, 0, 0, 255}}});
  stage.add(card(z), material);
}

struct Screen {
  AlphaMode mode;
  float cutoff;
  Quarters<Rgb> passed;
};
constexpr std::array<Screen, 4> kScreens{
    {{AlphaMode::kOpaque, 0.5F, {Rgb(0), Rgb(0), Rgb(0), Rgb(0)}},
     {AlphaMode::kMask, 0.5F, {Rgb(1), Rgb(1), Rgb(0), Rgb(0)}},
     {AlphaMode::kMask, 0.7F, {Rgb(1), Rgb(1), Rgb(1), Rgb(0)}},
     {AlphaMode::kBlend, 0.5F, {Rgb(1), Rgb(0.6F), Rgb(0.4F), Rgb(0)}}}};

TEST(Alpha, ShowsWhatIsBehind) {
  for (const auto& [mode, cutoff, passed] : kScreens) {
    Stage stage{.sky = {.pixels = {Rgb(1)}}};
    add_screen(stage, 0, mode, cutoff);
    expect_quarters(stage, passed, 0.015F);
  }
}

TEST(Alpha, ShapesTheSunsShadow) {
  for (const auto& [mode, cutoff, passed] : kScreens) {
    Stage stage = sunlit();
    stage.add(card(), diffuse(1));
    add_screen(stage, 2, mode, cutoff);
    expect_quarters(stage, passed, 0.015F);
  }
}

/// Both shadow rays and bounce rays find such light, and must agree on what is in their way.
TEST(Alpha, OfFactorAndVerticesDimsAWideLamp) {
  Stage stage;
  stage.add(card(), diffuse(1));
  Material veil = diffuse(0);
  veil.alpha_mode = AlphaMode::kBlend;
  veil.base_color.w = 0.8F;
  stage.box(Vec3(-2), Vec3(2), veil);
  Mesh& box = stage.model.meshes.back();
  box.colors.assign(box.positions.size(), {1, 1, 1, 0.5F});
  stage.box(Vec3(-3), Vec3(3), lamp(1));
  expect_quarters(stage, {Rgb(0.6F), Rgb(0.6F), Rgb(0.6F), Rgb(0.6F)}, 0.02F);
}

Stage glowing_palette() {
  Stage stage;
  Material material = lamp(2);
  material.emission_texture = paint(stage, kPalette);
  stage.add(card(), material);
  return stage;
}

TEST(TexturedLamps, ShowTheirTexture) {
  expect_quarters(glowing_palette(), {2.F * kRed, 2.F * kGreen, 2.F * kBlue, 2.F * kGrey});
}

/// Of the card's rectangle from (0, 0) to `corner`, for a point that faces it from `point`.
float form_factor(Vec2 corner, Vec3 point) {
  const auto from_foot = [&](float x, float y) {
    const Vec2 side = Vec2(x, y) - Vec2(point);
    const Vec2 slant = sqrt(side * side + point.z * point.z);
    return (side.x / slant.x * std::atan(side.y / slant.x) +
            side.y / slant.y * std::atan(side.x / slant.y)) /
           (2 * kPi);
  };
  return std::abs(from_foot(corner.x, corner.y) - from_foot(corner.x, 0) - from_foot(0, corner.y) +
                  from_foot(0, 0));
}

TEST(TexturedLamps, LightAWallByEachPartsFormFactor) {
  const Vec3 point(-0.6F, 0.3F, 1);
  const Rgb expected =
      2.F * (kRed * form_factor({-1, 1}, point) + kGreen * form_factor({1, 1}, point) +
             kBlue * form_factor({-1, -1}, point) + kGrey * form_factor({1, -1}, point));
  Stage stage = glowing_palette();
  stage.add(card(point.z), diffuse(1));
  const Camera camera = look_straight(point - Vec3(0, 0, 0.5F), point, 0.01F);
  for (const Mode mode : kDetailedModes) {
    EXPECT_TRUE(is_near(mean_color(take(stage, camera, raw_settings(mode, 256))), expected, 0.008F))
        << int(mode);
  }
}

constexpr Rgb kTint(0.9F, 0.5F, 0.2F);

/// A slab 0.4 thick from `z` up, of which half the thickness leaves `kTint`.
void add_tinted_slab(Stage& stage, float z) {
  Material material = glass(true);
  material.attenuation_color = kTint;
  material.attenuation_distance = 0.2F;
  // The distance is the world's, whatever the mesh's scale.
  stage.transform[2] = {0, 0, 0.4, 0};
  stage.transform[3] = {0, 0, z, 1};
  stage.box({-2, -2, 0}, {2, 2, 1}, material);
}
/// Each face reflects 4%.
constexpr Rgb kThroughSlab = 0.96F * 0.96F * kTint * kTint;

TEST(Attenuation, TintsWhatIsSeenThroughGlass) {
  Stage stage;
  stage.add(card(), lamp(1));
  add_tinted_slab(stage, 0.3F);
  expect_quarters(stage, {kThroughSlab, kThroughSlab, kThroughSlab, kThroughSlab}, 0.015F);
}

TEST(Attenuation, TintsTheSunsShadow) {
  Stage stage = sunlit();
  // Dark, so that next to nothing comes back off the glass.
  constexpr float kAlbedo = 0.05F;
  stage.model.lights[0].intensity /= kAlbedo;
  stage.add(card(), diffuse(kAlbedo));
  add_tinted_slab(stage, 2);
  expect_quarters(stage, {kThroughSlab, kThroughSlab, kThroughSlab, kThroughSlab}, 0.015F);
}

}  // namespace
}  // namespace splatlight
