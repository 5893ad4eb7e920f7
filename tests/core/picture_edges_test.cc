// The edges of regions, of panoramas and of cut-outs.
#include <gtest/gtest.h>

#include "core/render/plan.h"
#include "tests/core/stage.h"

namespace splatlight {
namespace {

/// Noisy, since its light comes from a patch, and with a rug in the plane of its floor.
Scene room() {
  Stage stage;
  stage.box(Vec3(-2), Vec3(2), diffuse(0.6F));
  stage.quad({-1, -2, 1}, {2, 0, 0}, {0, 0, -3}, diffuse(0.2F));
  stage.model.lights.push_back({.intensity = Rgb(5), .position = {1, 1.9, 0}});
  return stage.build();
}

Camera panorama() {
  Camera camera = look({0, 0, 0}, {0, 0, -1});
  camera.projection = Camera::Projection::kPanorama;
  return camera;
}

void expect_crops(const Camera& camera, RenderSettings settings, std::span<const Rect> regions) {
  const Scene scene = room();
  const Picture full = render(scene, nullptr, camera, settings).picture;
  for (const Rect& region : regions) {
    settings.region = region;
    EXPECT_TRUE(render(scene, nullptr, camera, settings).picture.rgba == full.crop(region).rgba)
        << region.x << " at " << settings.samples << " samples";
  }
}

TEST(Region, HasTheBitsOfTheFullPicture) {
  const Camera camera = look({0, 0, 1.9}, {0, -2, 0});
  constexpr std::array kRegions{Rect{0, 0, 3, 3}, Rect{212, 5, 8, 9}, Rect{227, 0, 2, 2},
                                Rect{440, 10, 3, 3}};
  for (RenderSettings settings :
       {RenderSettings{.samples = 3, .denoise = false}, {.samples = 1}, {.samples = 16}}) {
    settings.width = 443;
    settings.height = 21;
    settings.mode = Mode::kExact;
    expect_crops(camera, settings, kRegions);
    expect_crops(panorama(), settings, kRegions);
  }
}

TEST(Region, TakesLittleMoreThanTheDenoisersReachAndSplitsIntoTasks) {
  const Rect region{640, 320, 32, 32};
  EXPECT_LE(RenderPlan({.region = region}).area.width, 224);
  const RenderPlan raw({.region = region, .denoise = false});
  EXPECT_EQ(raw.area.area(), region.area());
  EXPECT_EQ(raw.tiles().size(), 16);
}

TEST(Panorama, HasNoSeam) {
  if (!has_denoiser()) GTEST_SKIP() << "built without the denoiser";
  for (const int samples : {2, 16}) {
    const RenderSettings settings{
        .width = 128, .height = 64, .mode = Mode::kExact, .samples = samples};
    const Picture picture = render(room(), nullptr, panorama(), settings).picture;
    const auto step = [&](int left, int right) {
      float sum = 0;
      for (int y = 0; y < settings.height; ++y) {
        sum += std::abs(std::log(picture.rgba[picture.rect.index(left, y)].y /
                                 picture.rgba[picture.rect.index(right, y)].y));
      }
      return sum;
    };
    EXPECT_LT(step(127, 0), 0.75F * (step(125, 126) + step(1, 2))) << samples;
  }
}

TEST(CutOut, HasNoColourWhereAlphaIsZero) {
  Stage stage{.sky = {.pixels = {Rgb(1)}}};
  stage.sphere({0, 0, -3}, 1, diffuse(0.8F));
  for (const int samples : {4, 16}) {
    const RenderSettings settings{
        .width = 32, .height = 32, .mode = Mode::kExact, .samples = samples, .transparent = true};
    const Picture picture =
        render(stage.build(), nullptr, look({0, 0, 0}, {0, 0, -1}), settings).picture;
    EXPECT_EQ(picture.rgba[0].w, 0);
    for (const Vec4 pixel : picture.rgba) ASSERT_TRUE(pixel.w > 0 || pixel == Vec4(0));
  }
}

}  // namespace
}  // namespace splatlight
