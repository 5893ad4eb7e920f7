// Meshes as people really make them: doubled, coarse, closed, and filled with things.
#include <gtest/gtest.h>

#include <glm/ext/matrix_transform.hpp>

#include "tests/core/stage.h"

namespace splatlight {
namespace {

Picture layers_of(const Stage& stage, const Camera& camera, int side = 64) {
  RenderSettings settings = raw_settings(Mode::kExact, 1, side);
  settings.layers = true;
  return render(stage.build(), nullptr, camera, settings).picture;
}

TEST(Surfaces, OfCoincidingFacesTheOneTurnedToTheRayWins) {
  const glm::dmat4 tilted = rotate(translate(glm::dmat4(1), {30, -7, 11}), 0.7, {1, 2, 3});
  for (const glm::dmat4& transform : {glm::dmat4(1), tilted, scale(tilted, {-1, 1, 1})}) {
    for (int variant = 0; variant < 4; ++variant) {
      Stage stage{.sky = {.pixels = {Rgb(1)}}, .transform = transform};
      // They are cut into triangles along different diagonals.
      stage.quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}, diffuse(0.25F));
      stage.quad({1, -1, 0}, {-2, 0, 0}, {0, 2, 0}, diffuse(0.75F));
      for (Material& material : stage.model.materials) material.double_sided = variant % 2 == 0;
      if (variant >= 2) {
        for (uint32_t mesh = 0; mesh < 2; ++mesh)
          stage.model.instances.push_back({mesh, translate(transform, {5, 0, 0})});
      }
      const Scene scene = stage.build();
      for (const auto& [side, albedo] : {std::pair(1, 0.25), {-1, 0.75}}) {
        const Camera camera = look(transform * glm::dvec4(0.5, 0.3, 2 * side, 1), transform[3], 30);
        EXPECT_NEAR(measure(scene, camera, Mode::kExact, 4), albedo, 1e-4) << variant;
        EXPECT_NEAR(measure(scene, camera, Mode::kSplats, 4), albedo, 1e-4) << variant;
      }
    }
  }
}

TEST(Surfaces, AClosedMeshHasNoPinholes) {
  // From the middle of a cube, the pixels on a picture's diagonals look straight at its edges.
  for (const float size : {0.7F, 2.1F, 33.3F}) {
    Stage stage;
    stage.box(Vec3(-size), Vec3(size), diffuse(0.5F));
    for (const double along : {0.0, 0.3}) {
      for (const float depth : layers_of(stage, look({0, 0, along}, {0, 0, -1}, 109), 97).depth) {
        ASSERT_LT(depth, kInfinity) << size;
      }
    }
  }
}

/// Upright, with normals as if it were round.
Mesh prism(uint32_t sides) {
  Mesh mesh;
  for (uint32_t i = 0; i < sides; ++i) {
    const Vec2 around = unit_circle(float(i) / float(sides));
    mesh.positions.insert(mesh.positions.end(),
                          {{around.x, -2, around.y}, {around.x, 2, around.y}});
    mesh.normals.insert(mesh.normals.end(), 2, {around.x, 0, around.y});
    const uint32_t next = (i + 1) % sides;
    mesh.triangles.insert(mesh.triangles.end(),
                          {{2 * i, 2 * i + 1, 2 * next}, {2 * next, 2 * i + 1, 2 * next + 1}});
  }
  return mesh;
}

TEST(Surfaces, ACoarseSmoothMeshIsLitAsItsNormalsSay) {
  const Vec3 to_light = normalize(Vec3(1, 0, -0.15F));
  for (const PunctualLight& light :
       {PunctualLight{PunctualLight::Type::kDirectional, Rgb(kPi), {}, -to_light},
        {.intensity = Rgb(kPi * 1e6F), .position = to_light * 1000.F}}) {
    for (const uint32_t sides : {6, 10, 14}) {
      Stage stage{{.lights = {light}}};
      stage.add(prism(sides), diffuse(1));
      RenderSettings settings = raw_settings(Mode::kExact, 16, 64);
      settings.layers = true;
      const Picture picture =
          render(stage.build(), nullptr, look({0, 0, 9}, {0, 0, 0}, 9), settings).picture;
      for (size_t i = 0; i < picture.rgba.size(); ++i) {
        ASSERT_NEAR(picture.rgba[i].x, larger(dot(picture.normal[i], to_light), 0), 0.02)
            << sides << " " << i;
      }
    }
  }
}

Material water() {
  return {.roughness = 0,
          .ior = 1,
          .transmission = 1,
          .solid = true,
          .attenuation_color = Rgb(0.5F),
          .attenuation_distance = 1};
}

TEST(Surfaces, AVolumeTintsWhatIsInsideIt) {
  const Camera above = look({0, 9, 0}, {0, 0, 0}, 1);
  const auto pool = [](const Material& bottom) {
    Stage stage;
    stage.box({-4, -1, -4}, {4, 2, 4}, water());
    stage.quad({-1, 0, 1}, {2, 0, 0}, {0, 0, -2}, bottom);
    return stage;
  };
  for (const Mode mode : {Mode::kExact, Mode::kSplats}) {
    Stage stage = pool(lamp(1));
    EXPECT_NEAR(measure(stage.build(), above, mode), 0.25, 0.003);
    EXPECT_NEAR(measure(stage.build(), look({0, 1, 0}, {0, 0, 0}, 1), mode), 0.5, 0.005);
    // Clear ice takes the place of half of the water.
    Material ice = water();
    ice.attenuation_distance = kInfinity;
    stage.box({-1, 0.5F, -1}, {1, 1.5F, 1}, ice);
    EXPECT_NEAR(measure(stage.build(), above, mode), 0.5, 0.005);

    // Light is tinted on its way in too, from outside the volume or from inside.
    stage = pool(diffuse(1));
    stage.model.lights = {{PunctualLight::Type::kDirectional, Rgb(kPi), {}, {0, -1, 0}}};
    EXPECT_NEAR(measure(stage.build(), above, mode), 0.25 * 0.25, 0.001);
    stage.model.lights = {{.intensity = Rgb(kPi), .position = {0, 1, 0}}};
    EXPECT_NEAR(measure(stage.build(), above, mode), 0.25 * 0.5, 0.003);
  }
}

TEST(Surfaces, AMeshWithNoInsideTintsNothingBehindIt) {
  Stage stage;
  stage.quad({-4, 2, 4}, {8, 0, 0}, {0, 0, -8}, water());
  stage.quad({-1, 0, 1}, {2, 0, 0}, {0, 0, -2}, lamp(1));
  EXPECT_NEAR(measure(stage.build(), look({0, 9, 0}, {0, 0, 0}, 1), Mode::kExact), 1, 0.003);
  EXPECT_NEAR(measure(stage.build(), look({0, 1, 0}, {0, 0, 0}, 1), Mode::kExact), 1, 0.003);
}

/// How much of a sharp edge's light a frosted slab spreads to the dark side.
TEST(Surfaces, BothFacesOfFrostedGlassBlur) {
  const auto spill = [](float front, float back, Mode mode) {
    Stage stage;
    stage.quad({0.2F, -9, -10}, {9, 0, 0}, {0, 18, 0}, lamp(1));
    Material frosted = glass(true);
    frosted.roughness = front;
    stage.quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}, frosted);
    frosted.roughness = back;
    stage.quad({1, -1, -0.01F}, {-2, 0, 0}, {0, 2, 0}, frosted);
    return measure(stage.build(), look({0, 0, 1}, {0, 0, 0}, 0.1F), mode, 128);
  };
  for (const Mode mode : {Mode::kExact, Mode::kSplats}) {
    EXPECT_LT(spill(0, 0, mode), 1e-4);
    // Each face turns rays by about as much, and independently.
    const float one = spill(0.15F, 0, mode);
    EXPECT_NEAR(spill(0, 0.15F, mode), one, 0.15 * one);
    EXPECT_GT(spill(0.15F, 0.15F, mode), 1.4 * one);
  }
}

}  // namespace
}  // namespace splatlight
