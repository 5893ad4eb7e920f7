// The kernels give the same samples at every width, in any batch, and lose only those that are bad.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <glm/ext/matrix_transform.hpp>
#include <mutex>
#include <random>
#include <set>

#include "core/render/pilot.h"
#include "tests/core/stage.h"

namespace splatlight {
namespace {

/// Every kind of material, texture and light, side by side, so that lanes differ.
Stage bazaar() {
  std::mt19937 random(5);
  Stage stage{.sky = {8, 4, {}, 1}};
  for (int i = 0; i < 32; ++i) stage.sky.pixels.emplace_back(float(random() % 100) / 100);
  Image& image = stage.model.images.emplace_back(Image{5, 3});
  for (int i = 0; i < 60; ++i) image.rgba.push_back(uint8_t(random()));
  const Texture plain{.image = 0};
  const Texture odd{0, 1, Wrap::kMirror, Wrap::kClamp, true, glm::mat3x2(2.5F)};
  const std::array materials{
      diffuse(0.6F),
      lamp(4),
      glass(true),
      glass(false),
      Material{.metallic = 1, .roughness = 0},
      Material{.metallic = 0.5F, .roughness = 0.4F, .double_sided = false},
      Material{.roughness = 0.15F,
               .transmission = 1,
               .solid = true,
               .attenuation_color = {0.2F, 0.5F, 1},
               .attenuation_distance = 1},
      Material{.roughness = 0.5F, .transmission = 0.7F},
      Material{.clearcoat = 1,
               .clearcoat_roughness = 0.2F,
               .sheen_color = Rgb(0.5F),
               .sheen_roughness = 0.4F},
      Material{.alpha_mode = AlphaMode::kBlend, .base_color_texture = plain},
      Material{.alpha_mode = AlphaMode::kMask, .base_color_texture = odd, .normal_texture = plain},
      Material{.emission = Rgb(3), .metallic_roughness_texture = odd, .emission_texture = plain},
      Material{.unlit = true, .base_color_texture = plain}};
  stage.quad({-3, -1.3F, 3}, {6, 0, 0}, {0, 0, -6}, diffuse(0.7F));
  for (uint32_t i = 0; i < 26; ++i) {
    stage.sphere(Vec3(i % 6, i / 6, i % 2) * 0.5F - 1.F, 0.3F, materials[i % materials.size()]);
    Mesh& mesh = stage.model.meshes.back();
    for (const Vec3 normal : mesh.normals) {
      mesh.uvs[0].emplace_back(normal * 2.F);
      if (i % 2 == 0) mesh.uvs[1].emplace_back(normal.z, normal.x);
      if (i % 3 == 0) mesh.colors.emplace_back(abs(normal), 1);
      if (i > 20) mesh.tangents.emplace_back(normal.z, 0, -normal.x, 1);
    }
    if (i % 4 == 0) {
      stage.model.instances.push_back(
          {i + 1, scale(translate(glm::dmat4(1), {0, 0, -1}), {-1, 1.2, 1})});
    }
  }
  using Type = PunctualLight::Type;
  stage.model.lights = {{Type::kDirectional, Rgb(2), {}, normalize(Vec3(1, -2, -1))},
                        {Type::kDirectional, Rgb(1), {}, normalize(Vec3(-3, -1, 0))},
                        {Type::kSpot, Rgb(9), {0, 2, 2}, normalize(Vec3(0, -1, -1))},
                        {Type::kPoint, Rgb(3), {2, 0, 1}}};
  return stage;
}

Frame frame_of(const Scene& scene, const Camera& camera, Mode mode = Mode::kExact) {
  RenderSettings settings = raw_settings(mode, 0, 24);
  settings.filter = Filter::kTent;
  settings.denoise = true;
  return {scene, {}, make_lens(camera, scene.model().origin()), settings};
}

/// All that the film holds.
std::vector<float> sums(const Frame& frame, std::span<const SampleRun> runs) {
  Film film({0, 0, 24, 24}, Film::Detail::kPixels);
  EXPECT_EQ(sample_tile(frame, runs, film, {}).dropped_samples, 0);
  std::vector<float> all;
  for (int i = 0; i < 24 * 24; ++i) {
    const FilmPixel pixel = film.pixel(i % 24, i / 24);
    for (const Vec3 part : {pixel.light, pixel.albedo, pixel.normal})
      all.insert(all.end(), {part.x, part.y, part.z});
  }
  return all;
}

TEST(Kernels, GiveTheSameBitsAtEveryWidth) {
  Camera blurred = look({0.3, 0.2, 3}, {0.2, 0, 0});
  blurred.aperture_radius = 0.05F;
  const Camera panorama{.projection = Projection::kPanorama, .position = {0.2, 0.2, 0.2}};
  std::vector<float> first;
  std::set<uint32_t> widths;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Scene scene = bazaar().build();
    widths.insert(scene.tracer().stages().lanes);
    std::vector<float> all;
    for (Frame frame : {frame_of(scene, blurred), frame_of(scene, panorama, Mode::kSplats)}) {
      frame.guide = learn_guide(frame, 20'000, {});
      const std::vector<float> some = sums(frame, std::array{SampleRun{{0, 0, 24, 24}, 0, 21}});
      all.insert(all.end(), some.begin(), some.end());
    }
    if (first.empty()) first = all;
    EXPECT_TRUE(all == first) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_TRUE(widths.contains(1) && widths.contains(4));
}

TEST(Kernels, GiveASampleTheSameLightInAnyBatch) {
  const Scene scene = bazaar().build();
  const Camera camera = look({0.3, 0.2, 3}, {0.2, 0, 0});
  const auto set = simplify(scene, {&camera, 1}, {.rays = 20'000}).set;
  Frame frame = frame_of(scene, camera, Mode::kSplats);
  frame.splats = {.set = set.get(), .traced = true};
  frame.guide = learn_guide(frame, 20'000, {});
  std::vector<SampleRun> runs;
  for (const Rect& pixel : Rect{0, 0, 24, 24}.squares(1)) runs.push_back({pixel, 0, 5});
  const std::vector<float> in_order = sums(frame, runs);
  std::shuffle(runs.begin(), runs.end(), std::mt19937(1));
  const std::vector<float> shuffled = sums(frame, runs);
  // Embree's rounding differs between a packet and a lone ray, which can turn a few paths.
  size_t differing = 0;
  for (size_t i = 0; i < in_order.size(); ++i)
    differing += size_t(std::abs(in_order[i] - shuffled[i]) > 1e-3F);
  EXPECT_LT(differing, in_order.size() / 200);
}

/// Collects the samples that were dropped.
struct Drops {
  std::mutex mutex;
  std::set<std::string> samples;
  Control control{.on_dropped = [this](std::string_view sample) {
    const std::scoped_lock lock(mutex);
    samples.emplace(sample);
  }};
};

/// An evenly glowing box, with a speck on one wall whose light overflows.
Scene box_with_a_bad_speck() {
  Stage stage;
  stage.box(Vec3(-1), Vec3(1), lamp(0.5F, 0.5F));
  stage.quad({0, 0, 0.99F}, {0.1F, 0, 0}, {0, 0.1F, 0}, lamp(kInfinity));
  return stage.build();
}
const Camera kAwayFromTheSpeck = look({0, 0, 0.5}, {0, 0, -1});

TEST(BadSamples, AreDroppedAloneAndCanBeReplayed) {
  const Scene scene = box_with_a_bad_speck();
  const RenderSettings settings = raw_settings(Mode::kExact, 256, 16);
  Drops drops;
  const Rendered rendered = render(scene, nullptr, kAwayFromTheSpeck, settings, drops.control);
  ASSERT_GT(drops.samples.size(), 10);
  EXPECT_EQ(rendered.counters.dropped_samples, drops.samples.size());
  for (const Vec4 pixel : rendered.picture.rgba) ASSERT_NEAR(pixel.x, 1, 0.1);

  Rect pixel{0, 0, 1, 1};
  int index = 0;
  ASSERT_EQ(std::sscanf(drops.samples.begin()->c_str(), "pixel %d,%d, sample %d", &pixel.x,
                        &pixel.y, &index),
            3);
  const Frame frame{scene, {}, make_lens(kAwayFromTheSpeck, scene.model().origin()), settings};
  Film film(pixel, Film::Detail::kPixels);
  EXPECT_EQ(
      sample_tile(frame, std::array{SampleRun{pixel, index, index + 1}}, film, {}).dropped_samples,
      1);
}

TEST(BadSamples, DoNotPoisonASplatSet) {
  const Scene scene = box_with_a_bad_speck();
  Drops drops;
  const auto set = simplify(scene, {&kAwayFromTheSpeck, 1}, {.rays = 40'000}, drops.control).set;
  EXPECT_FALSE(drops.samples.empty());
  for (const SplatLight& light : set->lighting->lights)
    ASSERT_TRUE(is_finite(light.seen_along({0, 0, 1}) + light.mean));
  EXPECT_NEAR(
      mean_radiance(
          render(scene, set.get(), kAwayFromTheSpeck, raw_settings(Mode::kSplats, 64)).picture),
      1, 0.01);
}

}  // namespace
}  // namespace splatlight
