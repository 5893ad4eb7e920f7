// Pictures of a walk, made from the light of its key views.
#include <hwy/targets.h>
#include <tbb/global_control.h>

#include <map>

#include "core/render/kept/kept_picture.h"
#include "tests/core/pictures.h"

namespace splatlight {
namespace {

constexpr size_t kFrames = 48;
constexpr RenderSettings kSettings{.width = 120, .height = 80};

Material polished(float albedo, float roughness, float metallic) {
  Material material = diffuse(albedo);
  material.specular = 1;
  material.roughness = roughness;
  material.metallic = metallic;
  return material;
}

Stage furnished_room(const Material& floor = polished(0.3F, 0.35F, 0)) {
  Stage stage;
  stage.box({-2, -0.1F, -2}, {2, 2.5F, 3}, diffuse(0.6F));
  stage.quad({-2, 0, 3}, {4, 0, 0}, {0, 0, -5}, floor);
  stage.quad({-0.5F, 2.45F, -1}, {1, 0, 0}, {0, 0, 1}, lamp(8));
  stage.box({-0.9F, 0, -0.9F}, {-0.3F, 0.9F, -0.3F}, diffuse(0.8F));
  stage.sphere({0.5F, 0.3F, -0.2F}, 0.3F, polished(0.9F, 0, 1));
  stage.sphere({0, 0.2F, 0.5F}, 0.2F, glass(true));
  return stage;
}

std::vector<Camera> sideways(size_t frames, double length = 0.9) {
  std::vector<Camera> cameras;
  for (size_t i = 0; i < frames; ++i) {
    cameras.push_back(
        look({length * (double(i) / double(frames) - 0.5), 1.3, 2.6}, {0, 0.6, -1}, 45));
    cameras.back().aspect = 1.5F;
  }
  return cameras;
}

/// What the server does for a job of these views.
class Walk {
 public:
  explicit Walk(const Stage& stage) : scene_(stage.build()) {}

  Rendered take(const Camera& camera, const RenderSettings& settings = kSettings) {
    std::vector<WeightedLight> lights;
    for (const auto [key, weight] : keys_.serving(camera)) {
      if (!lights_[key])
        lights_[key] = keep_light(scene_, *set_, keys_[key], Quality::kStandard, uint32_t(key));
      lights.push_back({lights_[key], weight});
    }
    if (lights.empty()) throw std::logic_error("no key serves the view");
    return render_kept(scene_, *set_, lights, camera, settings);
  }

  [[nodiscard]] Picture truth(const Camera& camera, Mode mode = Mode::kExact) const {
    RenderSettings settings = kSettings;
    settings.mode = mode;
    settings.samples = 128;
    settings.denoise = false;
    return render(scene_, set_.get(), camera, settings).picture;
  }

  std::vector<Camera> views = sideways(kFrames);

 private:
  Scene scene_;
  KeyViews keys_{scene_, views, kSettings};
  std::shared_ptr<const SplatSet> set_ = simplify(scene_, views, {.rays = 30'000}).set;
  std::map<size_t, std::shared_ptr<const KeyLight>> lights_;
};

class KeptLight : public testing::Test {
  void SetUp() override {
    if (!has_denoiser()) GTEST_SKIP() << "this build has no denoiser";
  }
};

void expect_true_to_exact(const Stage& stage) {
  Walk walk(stage);
  const Camera& between_keys = walk.views[8];
  const Errors errors = compare(walk.take(between_keys).picture, walk.truth(between_keys));
  EXPECT_NEAR(errors.energy, 0, 0.012);
  EXPECT_LT(errors.block, 0.05);
}

TEST_F(KeptLight, GivesThePathTracersPicture) { expect_true_to_exact(furnished_room()); }

TEST_F(KeptLight, LeavesSharpReflectionsWhereTheyBelong) {
  Stage stage = furnished_room(polished(0.05F, 0.05F, 0));
  stage.quad({-0.2F, 0.1F, -1.99F}, {0.4F, 0, 0}, {0, 1.2F, 0}, lamp(6));
  stage.quad({0.8F, 0.8F, -1.99F}, {0.8F, 0, 0}, {0, 0.8F, 0}, polished(0.9F, 0, 1));
  expect_true_to_exact(stage);
}

TEST_F(KeptLight, ShowsNoGrainThroughGlass) {
  Stage stage{.sky = {.pixels = {Rgb(1)}}};
  stage.quad({-9, 0, 9}, {18, 0, 0}, {0, 0, -18}, diffuse(0.5F));
  for (const float z : {0.F, 0.1F, 0.2F, 0.3F})
    stage.quad({-0.5F, 0.1F, z}, {1, 0, 0}, {0, 1.4F, 0}, glass(false));
  Walk walk(stage);
  const Picture pane = walk.take(walk.views[kFrames / 2]).picture.crop({52, 44, 16, 12});
  const float mean = mean_radiance(pane);
  float variance = 0;
  for (const Vec4 pixel : pane.rgba) variance += square(pixel.x - mean) / float(pane.rgba.size());
  EXPECT_LT(std::sqrt(variance), 0.025F * mean);
}

TEST_F(KeptLight, KeepsTheLightOfASmallBrightPatch) {
  Stage stage;
  stage.box({-2, 0, -2}, {2, 2.5F, 3}, diffuse(0.6F));
  stage.model.lights.push_back({.type = PunctualLight::Type::kSpot,
                                .intensity = Rgb(3000),
                                .position = {1, 2, 2.8},
                                .direction = {0, -1, 0},
                                .inner_cone = 0.1F,
                                .outer_cone = 0.12F});
  Walk walk(stage);
  const Camera& view = walk.views[8];
  // On the same splats, whose own chance error is larger here.
  const float truth = mean_radiance(walk.truth(view, Mode::kSplats));
  EXPECT_NEAR(mean_radiance(walk.take(view).picture), truth, 0.03F * truth);
}

TEST_F(KeptLight, CountsSunlightOnce) {
  for (const int suns : {1, 2}) {
    Stage stage{.sky = {.pixels = {Rgb(0.2F)}}};
    stage.quad({-9, 0, 9}, {18, 0, 0}, {0, 0, -18}, polished(0.5F, 0.4F, 0));
    stage.box({-0.9F, 0, -0.9F}, {-0.3F, 0.9F, -0.3F}, diffuse(0.8F));
    stage.quad({0, 0, 0.5F}, {1, 0, 0}, {0, 1, 0}, glass(false));
    for (int i = 0; i < suns; ++i) {
      stage.model.lights.push_back({.type = PunctualLight::Type::kDirectional,
                                    .direction = normalize(Vec3(i - 0.5, -1, -0.3))});
    }
    expect_true_to_exact(stage);
  }
}

TEST_F(KeptLight, DoesNotLeakUnderAThinWall) {
  // The camera looks along the wall, and sees the floor on both of its sides.
  Stage stage;
  stage.quad({-3, 0, 4}, {6, 0, 0}, {0, 0, -7}, diffuse(0.5F));
  stage.quad({0, 0, -3}, {0, 0, 7}, {0, 0.05F, 0}, diffuse(0));
  stage.model.lights.push_back({.position = {-0.5, 0.04, 0}});
  Walk walk(stage);
  const Picture picture = walk.take(walk.views[kFrames / 2]).picture;
  const float lit = mean_radiance(picture.crop({50, 50, 8, 20}));
  EXPECT_GT(lit, 0);
  EXPECT_LT(mean_radiance(picture.crop({62, 50, 8, 20})), 0.01F * lit);
}

TEST_F(KeptLight, TracesLittleBeyondCameraRays) {
  Walk walk(furnished_room());
  const Counters counted = walk.take(walk.views[8]).counters;
  EXPECT_LT(counted.shadow_rays, counted.paths / 4);
  EXPECT_LT(counted.paths, 16 * size_t{120} * 80);
}

TEST_F(KeptLight, APictureIsTheSameInAnyOrderRegionAndThreadCount) {
  Walk walk(furnished_room());
  walk.take(walk.views.back());
  const Picture whole = walk.take(walk.views[8]).picture;
  const tbb::global_control alone(tbb::global_control::max_allowed_parallelism, 1);
  Walk other(furnished_room());
  EXPECT_EQ(other.take(other.views[8]).picture.rgba, whole.rgba);
  for (uint32_t seed = 0; seed < 6; ++seed) {
    const Vec2 corner = Sampler{seed, 0}.get(0) * Vec2(110, 70);
    RenderSettings settings = kSettings;
    settings.region = Rect{int(corner.x), int(corner.y), 10, 10};
    EXPECT_EQ(walk.take(walk.views[8], settings).picture.rgba, whole.crop(*settings.region).rgba);
  }
}

TEST_F(KeptLight, GivesTheSameBitsAtEveryWidth) {
  const Scene first = furnished_room().build();
  const std::vector<Camera> views = sideways(kFrames);
  const auto set = simplify(first, views, {.rays = 10'000}).set;
  const std::array keys{WeightedLight{
      keep_light(first, *set, KeyViews(first, views, kSettings)[0], Quality::kDraft, 0), 1}};
  const Picture widest = render_kept(first, *set, keys, views[8], kSettings).picture;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Scene scene = furnished_room().build();
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_TRUE(render_kept(scene, *set, keys, views[8], kSettings).picture.rgba == widest.rgba)
        << hwy::TargetName(target);
  }
}

TEST_F(KeptLight, ATransparentBackgroundIsExactlyEmpty) {
  Stage stage{.sky = {.pixels = {Rgb(1)}}};
  stage.box({-0.6F, 0, -1.6F}, {0.6F, 1.2F, -0.4F}, diffuse(0.5F));
  Walk walk(stage);
  RenderSettings settings = kSettings;
  settings.transparent = true;
  for (const Filter filter : {Filter::kTent, Filter::kBox}) {
    settings.filter = filter;
    const Picture picture = walk.take(walk.views[8], settings).picture;
    for (const Vec4 pixel : picture.crop({0, 0, 20, 80}).rgba) EXPECT_EQ(pixel, Vec4(0));
    for (const Vec4 pixel : picture.crop({52, 32, 16, 16}).rgba) {
      EXPECT_EQ(pixel.w, 1);
      EXPECT_NEAR(pixel.x, 0.5, 0.01);
    }
  }
}

TEST(KeyViews, ServeAWholeWalkWithWeightsThatNeverJump) {
  const Scene scene = furnished_room().build();
  const std::vector<Camera> views = sideways(400, 2);
  const KeyViews keys(scene, views, kSettings);
  EXPECT_GT(keys.size(), 3);
  EXPECT_LT(keys.size(), 12);
  std::vector<float> before;
  for (const Camera& view : views) {
    const std::vector<KeyWeight> serving = keys.serving(view);
    ASSERT_FALSE(serving.empty());
    std::vector<float> weights(keys.size());
    for (const auto [key, weight] : serving) weights[key] = weight;
    for (size_t key = 0; key < before.size(); ++key) EXPECT_NEAR(weights[key], before[key], 0.03);
    before = weights;
  }
}

TEST(KeyViews, AreMadeOnlyWhereTheyPay) {
  const Scene scene = furnished_room().build();
  EXPECT_EQ(KeyViews(scene, sideways(1), kSettings).size(), 0);
  EXPECT_EQ(KeyViews(scene, sideways(6, 3), kSettings).size(), 0);
  const std::vector<Camera> close = sideways(4, 0.1);
  EXPECT_EQ(KeyViews(scene, close, kSettings).size(), 1);
  std::vector<Camera> scattered;
  for (const Camera& view : close) {
    scattered.push_back(view);
    scattered.push_back(look({0, 1, 2}, {std::sin(scattered.size()), 1, 2.5}));
  }
  EXPECT_EQ(KeyViews(scene, scattered, kSettings).size(), 0);
  EXPECT_FALSE(may_keep_light({.width = 7680, .height = 4320}));
  const Scene mirrored = furnished_room(polished(0.9F, 0, 1)).build();
  EXPECT_EQ(KeyViews(mirrored, sideways(kFrames), kSettings).size(), 0);
}

TEST(KeyViews, ServeAnotherCameraOnlyIfTheyHoldWhatItSees) {
  const Scene scene = furnished_room().build();
  const KeyViews keys(scene, sideways(kFrames), kSettings);
  Camera camera = sideways(kFrames)[8];
  camera.position.z -= 0.02;
  EXPECT_FALSE(keys.serving(camera).empty());
  Camera blurred = camera;
  blurred.aperture_radius = 0.02F;
  EXPECT_TRUE(keys.serving(blurred).empty());
  camera.target.y += 0.4;
  EXPECT_TRUE(keys.serving(camera).empty());
}

TEST(SharedExponent, KeepsNineBitsOfTheBrightestChannel) {
  for (uint32_t i = 0; i < 2000; ++i) {
    const Sampler sampler{1, i};
    const Rgb color = Rgb(sampler.get(0), 1) * std::exp2(sampler.get(1).x * 30 - 17);
    EXPECT_TRUE(
        is_near(from_shared_exponent(to_shared_exponent(color), 1.F), color, max_of(color) / 500));
  }
  EXPECT_NE(to_shared_exponent(Rgb(0)), 0);
  EXPECT_EQ(from_shared_exponent(to_shared_exponent(Rgb(0)), 1.F), Rgb(0));
}

TEST(Blending, ShowsNoGrain) {
  Stage stage{.sky = {.pixels = {Rgb(1)}}};
  Material veil = diffuse(0);
  veil.alpha_mode = AlphaMode::kBlend;
  veil.base_color.w = 0.3F;
  stage.quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}, veil);
  stage.quad({-1, -1, -1}, {2, 0, 0}, {0, 2, 0}, veil);
  RenderSettings settings = raw_settings(Mode::kExact, 1, 8);
  const Camera camera = look_straight({0, 0, 1}, {0, 0, 0}, 1);
  for (const Vec4 pixel : take(stage, camera, settings).rgba) EXPECT_NEAR(pixel.x, 0.49, 1e-5);
  settings.transparent = true;
  for (const Vec4 pixel : take(stage, camera, settings).rgba) EXPECT_NEAR(pixel.w, 0.51, 1e-5);
}

}  // namespace
}  // namespace splatlight
