// Ordinary rooms whose light is easy for splats to get wrong.
#include <gtest/gtest.h>

#include "core/math/warp.h"
#include "tests/core/stage.h"

namespace splatlight {
namespace {

Stage empty_room(float floor) {
  Stage stage;
  stage.box({-2, -0.1F, -2}, {2, 2.6F, 2}, diffuse(0.7F));
  stage.quad({-2, 0, 2}, {4, 0, 0}, {0, 0, -4}, diffuse(floor));
  return stage;
}

/// The splats' mean radiance over the path tracer's, less 1.
float energy_error(const Stage& stage, const Camera& camera, int exact_samples) {
  const Scene scene = stage.build();
  const auto set = simplify(scene, {&camera, 1}, {.rays = 60'000}).set;
  const Picture picture =
      render(scene, set.get(), camera, raw_settings(Mode::kSplats, 256)).picture;
  return mean_radiance(picture) / measure(scene, camera, Mode::kExact, exact_samples) - 1;
}

/// A strip of light in a trough along a wall, `gap` below the ceiling.
Stage cove(float gap, float width, float lip) {
  Stage stage = empty_room(0.4F);
  const float shelf = 2.6F - gap;
  stage.box({-2, shelf - 0.02F, -2}, {width - 2, shelf, 2}, diffuse(0.8F));
  stage.box({width - 2, shelf - 0.02F, -2}, {width - 1.99F, shelf + lip, 2}, diffuse(0.8F));
  // In short pieces, which keeps the path tracer's noise low.
  for (int i = 0; i < 76; ++i) {
    stage.quad({width / 2 - 2, shelf + 0.002F, 1.9F - 0.05F * float(i)}, {0.008F, 0, 0},
               {0, 0, -0.05F}, lamp(300));
  }
  return stage;
}

TEST(HardRooms, ACoveGivesTheRightLight) {
  const Camera camera = look({-1, 1.5, 1.8}, {1, 0.3, -1});
  EXPECT_NEAR(energy_error(cove(0.2F, 0.08F, 0.1F), camera, 512), 0, 0.03);
}

TEST(HardRooms, ARugInTheFloorsPlaneBouncesAsItLooks) {
  for (const auto& [floor, rug] : {std::pair(0.05F, 0.9F), {0.9F, 0.05F}}) {
    Stage stage = empty_room(floor);
    stage.quad({-1.5F, 0, 1.3F}, {2.9F, 0, 0}, {0, 0, -2.7F}, diffuse(rug));
    stage.model.lights.push_back(
        {.type = PunctualLight::Type::kSpot, .position = {0, 1.4, 0}, .direction = {0, -1, 0}});
    EXPECT_NEAR(energy_error(stage, look({0, 1, 1.8}, {0, 2, -2}), 256), 0, 0.03) << rug;
  }
}

TEST(Budget, IsSmallInAThicketAndFitsAGibibyteAnywhere) {
  const auto budget = [](float leaf_size, uint32_t leaves) {
    Stage stage{.sky = {.pixels = {Rgb(1)}}};
    Mesh foliage;
    for (uint32_t i = 0; i < leaves; ++i) {
      const Sampler sampler{i, 0};
      const Vec3 centre = 30.F * (Vec3(sampler.get(0), sampler.get(1).x) - 0.5F);
      const Basis basis(sample_sphere(sampler.get(2)));
      for (const Vec3 corner : {Vec3(0), basis.x, basis.y})
        foliage.positions.push_back(centre + corner * leaf_size);
      foliage.triangles.emplace_back(3 * i, 3 * i + 1, 3 * i + 2);
    }
    stage.add(foliage, diffuse(0.5F));
    std::vector<Camera> views;
    for (int x = -12; x <= 12; x += 3) views.push_back(look({x, 0, x}, {0, 1, 0}));
    return ray_budget(stage.build(), views, {});
  };
  EXPECT_LE(budget(0.2F, 400'000), 50'000);
  EXPECT_LT(estimate_simplify_bytes(budget(5, 4'000)), size_t{700} << 20);
}

}  // namespace
}  // namespace splatlight
