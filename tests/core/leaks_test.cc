// Light stays in the room that it belongs to, wherever the camera goes.
#include <gtest/gtest.h>

#include <glm/ext/matrix_transform.hpp>
#include <map>

#include "core/splats/coverage.h"
#include "core/splats/geometry/cast.h"
#include "tests/core/stage.h"

namespace splatlight {
namespace {

struct Layout {
  const char* name;
  float wall;  ///< 0 for a single sheet.
  double scale;
  WorldPoint offset;
};

/// A roofless, lit room at x < 0 and a sealed one at x > 0, on one floor, under a bright sky.
Scene two_rooms(const Layout& layout) {
  const glm::dmat4 turned =
      rotate(translate(glm::dmat4(1), layout.offset), 0.4, WorldPoint(0, 1, 0));
  Stage stage{.sky = {.pixels = {Rgb(20)}}, .transform = scale(turned, WorldPoint(layout.scale))};
  const Material paint = diffuse(0.8F);
  stage.quad({-9, 0, 9}, {18, 0, 0}, {0, 0, -18}, paint);
  stage.quad({0, 3, -2}, {4, 0, 0}, {0, 0, 4}, paint);
  for (const float side : {-2.F, 2.F}) {
    stage.quad({-4, 0, side}, {8, 0, 0}, {0, 3, 0}, paint);
    stage.quad({2 * side, 0, -2}, {0, 0, 4}, {0, 3, 0}, paint);
  }
  if (layout.wall == 0) stage.quad({0, 0, -2}, {0, 0, 4}, {0, 3, 0}, paint);
  if (layout.wall > 0) stage.box({0, 0, -2}, {layout.wall, 3, 2}, paint);
  stage.sphere({2, 0.5F, 1}, 0.5F, paint);
  stage.quad({-1, 2.5F, -0.5F}, {0.5F, 0, 0}, {0, 0, 1}, lamp(100));
  // One material throughout, so that only geometry tells the rooms apart.
  for (Mesh& mesh : std::span(stage.model.meshes).first(stage.model.meshes.size() - 1))
    mesh.material = 0;
  return stage.build();
}

/// A job, as the server keeps it.
struct Job {
  const Scene& scene;
  SimplifySettings settings;
  std::shared_ptr<const SplatSet> set;
  std::map<Cell, std::shared_ptr<const SplatSet>> cells{};

  Job(const Scene& of, const std::vector<Camera>& views, size_t rays = 40'000)
      : scene(of), settings{.rays = rays}, set(simplify(scene, views, settings).set) {}

  std::pair<float, Coverage> view(const Camera& camera) {
    const ChosenSet chosen = choose_set(scene, set, camera, [&](const Cell& cell, auto viewpoints) {
      if (!cells.contains(cell)) cells[cell] = simplify(scene, viewpoints, settings).set;
      return cells[cell];
    });
    const Rendered rendered =
        render(scene, chosen.set.get(), camera, raw_settings(Mode::kSplats, 64));
    return {mean_radiance(rendered.picture), chosen.coverage};
  }
};

class Leaks : public testing::TestWithParam<Layout> {};

TEST_P(Leaks, ASealedRoomStaysDark) {
  const Layout& layout = GetParam();
  const Scene scene = two_rooms(layout);
  const auto camera = [&](double from, double at) {
    const WorldPoint along = WorldPoint(std::cos(0.4), 0, -std::sin(0.4)) * layout.scale;
    const WorldPoint eye = layout.offset + WorldPoint(0, 1.4 * layout.scale, 0);
    return look(eye + along * from, eye + along * at, 90);
  };
  const Camera lit = camera(-3, 0);
  const Camera dark = camera(2.5, 0);
  const Camera outside = camera(8, 0);

  Job from_lit(scene, {lit});
  const auto [level, coverage] = from_lit.view(lit);
  EXPECT_EQ(coverage, Coverage::kJob);
  EXPECT_NEAR(level, measure(scene, lit, Mode::kExact), 0.015 * level);
  const auto [moved, moved_coverage] = from_lit.view(dark);
  EXPECT_EQ(moved_coverage, Coverage::kCell);
  EXPECT_LT(moved, 2e-4 * level);
  EXPECT_LT(from_lit.view(camera(0.05, 3)).first, 2e-4 * level);

  Job from_all(scene, {lit, dark, outside});
  EXPECT_EQ(from_all.view(dark).second, Coverage::kJob);
  EXPECT_LT(from_all.view(dark).first, 2e-4 * level);
}

INSTANTIATE_TEST_SUITE_P(Walls, Leaks,
                         testing::Values(Layout{"thin", 0.005F, 1, {}}, Layout{"sheet", 0, 1, {}},
                                         Layout{"far", 0.005F, 1, {2000, 30, -900}},
                                         Layout{"far_sheet", 0, 1, {2000, 0, 2000}},
                                         Layout{"millimetres", 0.005F, 1000, {}}),
                         [](const auto& test) { return test.param.name; });

/// Rooms in a row, each with a lamp and a table, joined by doors.
Scene house(int rooms) {
  Stage stage;
  stage.box({0, 0, 0}, {4.F * float(rooms), 2.6F, 4}, diffuse(0.7F));
  for (int room = 0; room < rooms; ++room) {
    const float x = 4.F * float(room);
    if (room > 0) stage.box({x, 0, 0.9F}, {x + 0.1F, 2.6F, 4}, diffuse(0.6F));
    stage.box({x + 1.5F, 0.7F, 2}, {x + 2.5F, 0.75F, 3}, diffuse(0.3F));
    stage.quad({x + 1.8F, 2.3F, 1.8F}, {0.4F, 0, 0}, {0, 0, 0.4F},
               lamp(10.F * float(1 + room % 3)));
  }
  return stage.build();
}

std::vector<Camera> walk(int rooms, int views) {
  std::vector<Camera> cameras;
  for (int i = 0; i < views; ++i) {
    const WorldPoint eye(0.3 + (4.0 * rooms - 0.6) * i / views, 1.5, 0.5);
    cameras.push_back(look(eye, eye + WorldPoint(std::sin(i), -0.2, 1)));
  }
  return cameras;
}

TEST(Coverage, TheBudgetGrowsWithTheAreaAndOneBuildServesAHouse) {
  const Scene scene = house(8);
  const std::vector<Camera> views = walk(8, 100);
  EXPECT_GT(ray_budget(scene, views, {}), 2.5 * double(ray_budget(house(1), walk(1, 100), {})));

  Job job(scene, views, 0);
  for (size_t i = 0; i < views.size(); ++i) {
    EXPECT_EQ(choose_set(scene, job.set, views[i], {}).coverage, Coverage::kJob) << "view " << i;
    if (i % 25 != 7) continue;
    const float exact = measure(scene, views[i], Mode::kExact, 512);
    EXPECT_NEAR(job.view(views[i]).first, exact, 0.015 * exact) << "view " << i;
  }
}

TEST(Coverage, ALongBatchIsBudgetedAndCheckedOnAllOfItsViews) {
  const Scene scene = house(8);
  std::vector<Camera> views(30'000, walk(8, 100).front());
  for (const Camera& camera : walk(8, 30'000)) views.push_back(camera);
  const RayBatch batch = cast_rays(scene, views, 16'384, 0);
  const auto from_far_half =
      std::count_if(batch.rays.begin(), batch.rays.end(), [](const FirstRay& it) {
        return it.kind == FirstRay::Kind::kCamera && it.ray.origin.x > 16;
      });
  const auto from_cameras =
      std::count_if(batch.rays.begin(), batch.rays.end(),
                    [](const FirstRay& it) { return it.kind == FirstRay::Kind::kCamera; });
  EXPECT_NEAR(double(from_far_half) / double(from_cameras), 0.25, 0.02);
}

TEST(Coverage, AViewFarFromTheJobsIsRightAndItsNeighboursShareASet) {
  const Scene scene = house(8);
  Job job(scene, {look({1, 1.5, 1}, {1, 1, 4})}, 200'000);
  const Camera far = look({29, 1.5, 1}, {30, 1, 4});
  const auto [level, coverage] = job.view(far);
  EXPECT_EQ(coverage, Coverage::kCell);
  EXPECT_NEAR(level, measure(scene, far, Mode::kExact, 128), 0.015 * level);
  job.view(look({29.01, 1.5, 1.01}, {28, 1, 4}));
  EXPECT_EQ(job.cells.size(), 1);
}

}  // namespace
}  // namespace splatlight
