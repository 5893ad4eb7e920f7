// Depth of field and panoramas, in pictures.
#include "tests/core/pictures.h"

namespace splatlight {
namespace {

/// The share of a unit disc that lies left of `x`.
float disc_left_of(float x) {
  x = std::clamp(x, -1.F, 1.F);
  return 0.5F + (x * std::sqrt(1 - x * x) + std::asin(x)) / kPi;
}

/// Looks along the edge of a lamp that fills x > 0 at this depth, with the focus at depth 2.
void expect_edge_blurred(const Camera& camera, float depth) {
  constexpr int kSide = 32;
  Stage stage;
  stage.quad({0, -9, -depth}, {9, 0, 0}, {0, 18, 0}, lamp(1));
  // Both on the plane in focus.
  const float blur = camera.aperture_radius * std::abs(2 / depth - 1);
  const float pixel = 4 * std::tan(camera.fov / 2) / kSide;
  for (const Mode mode : kDetailedModes) {
    const Picture picture = take(stage, camera, raw_settings(mode, 256, kSide));
    for (int column = 0; column < kSide; ++column) {
      const float x = (float(column) + 0.5F - kSide / 2.F) * pixel;
      EXPECT_NEAR(mean_radiance(picture.crop({column, 0, 1, kSide})), disc_left_of(x / blur), 0.02)
          << "mode " << int(mode) << ", depth " << depth << ", column " << column;
    }
  }
}

TEST(DepthOfField, BlursAnEdgeByTheAperturesDiscOffTheTargetsPlane) {
  Camera camera = look({0, 0, 0}, {0, 0, -2}, 20);
  camera.aperture_radius = 0.25F;
  for (const float depth : {1.F, 2.F, 6.F}) expect_edge_blurred(camera, depth);
}

TEST(DepthOfField, FocusesAtAGivenDistance) {
  Camera camera = look({0, 0, 0}, {0, 0, -6}, 20);
  camera.aperture_radius = 0.25F;
  camera.focus_distance = 2;
  for (const float depth : {2.F, 6.F}) expect_edge_blurred(camera, depth);
}

constexpr int kHeight = 32;

Picture panorama(const Stage& stage, WorldPoint target, Mode mode) {
  RenderSettings settings = raw_settings(mode, 64, kHeight);
  settings.width = 2 * kHeight;
  return take(stage, {.projection = Camera::Projection::kPanorama, .target = target}, settings);
}

/// Of a pixel's centre, in a panorama along -Z.
Vec3 direction_of(int column, int row) {
  const float longitude = (float(column) + 0.5F) / kHeight * kPi - kPi;
  const float polar = (float(row) + 0.5F) / kHeight * kPi;
  return {std::sin(polar) * std::sin(longitude), std::cos(polar),
          -std::sin(polar) * std::cos(longitude)};
}

TEST(Panoramas, ShowEachDirectionInItsPlace) {
  // A sphere around the camera, whose colour is its direction.
  Stage stage;
  stage.sphere(Vec3(0), 1, {.unlit = true});
  Mesh& sphere = stage.model.meshes[0];
  for (const Vec3 normal : sphere.normals) sphere.colors.emplace_back((normal + 1.F) / 2.F, 1);
  for (const Mode mode : kDetailedModes) {
    const Picture ahead = panorama(stage, {0, 0, -1}, mode);
    const Picture right = panorama(stage, {1, 0, 0}, mode);
    for (const Rect& pixel : ahead.rect.squares(1)) {
      const auto seen = [&](const Picture& all) { return 2.F * mean_color(all.crop(pixel)) - 1.F; };
      ASSERT_TRUE(is_near(seen(ahead), direction_of(pixel.x, pixel.y), 0.02F)) << int(mode);
      ASSERT_TRUE(is_near(seen(right), direction_of(pixel.x + kHeight / 2, pixel.y), 0.02F))
          << int(mode);
    }
  }
}

TEST(Panoramas, HaveBouncedLightAllAround) {
  // At the centre of a unit sphere, this gives radiance 0.5 at once, and as much by bounces.
  Stage stage{{.lights = {{.intensity = Rgb(kPi)}}}};
  stage.sphere(Vec3(0), 1, diffuse(0.5F));
  for (const Mode mode : {Mode::kExact, Mode::kSplats, Mode::kSplatsOnly}) {
    const Picture picture = panorama(stage, {0, 0, -1}, mode);
    for (const Rect& block : picture.rect.squares(kHeight / 2)) {
      EXPECT_NEAR(mean_radiance(picture.crop(block)), 1, 0.025) << int(mode);
    }
  }
}

}  // namespace
}  // namespace splatlight
