// Three suns, one of each primary, light a white card, so that its colour tells its normal.
#include <glm/ext/matrix_transform.hpp>

#include "tests/core/card.h"
#include "tests/core/pictures.h"

namespace splatlight {
namespace {

const glm::mat3 kSuns({0.6F, 0, 0.8F}, {0, 0.6F, 0.8F}, {0, 0, 1});

/// The map's normal: to the right, up the image, and out.
constexpr Texel kTilted{184, 156, 238, 255};
const Vec3 kTilt = Vec3(kTilted[0], kTilted[1], kTilted[2]) / 127.5F - 1.F;

Stage tilted(const Mesh& mesh) {
  Stage stage;
  for (int i = 0; i < 3; ++i) stage.model.lights.push_back(sun_from(kSuns[i], glm::mat3(1)[i]));
  Material material = diffuse(1);
  material.normal_texture = paint(stage, {kTilted, kTilted, kTilted, kTilted});
  stage.add(mesh, material);
  return stage;
}

Mesh card_with_tangent(Vec4 tangent) {
  Mesh mesh = card();
  mesh.normals.assign(4, {0, 0, 1});
  mesh.tangents.assign(4, tangent);
  return mesh;
}

void expect_normal(const Stage& stage, Vec3 normal) {
  for (const Mode mode : kDetailedModes) {
    const Picture picture =
        take(stage, look_straight({0, 0, 1}, {0, 0, 0}, 1), raw_settings(mode, 256, 16), 2000);
    EXPECT_TRUE(is_near(mean_color(picture), normalize(normal) * kSuns, 0.015F)) << int(mode);
  }
}

TEST(NormalMaps, FollowTheUvsWithoutTangents) {
  Mesh mesh = card();
  expect_normal(tilted(mesh), kTilt);
  for (Vec2& uv : mesh.uvs[0]) uv.x = 1 - uv.x;
  expect_normal(tilted(mesh), {-kTilt.x, kTilt.y, kTilt.z});
}

TEST(NormalMaps, FollowTheUvSetThatTheyName) {
  Mesh mesh = card();
  for (const Vec2 uv : mesh.uvs[0]) mesh.uvs[1].push_back(1.F - uv);
  Stage stage = tilted(mesh);
  stage.model.materials[0].normal_texture.uv_set = 1;
  expect_normal(stage, {-kTilt.x, -kTilt.y, kTilt.z});
}

TEST(NormalMaps, FollowGivenTangentsAndTheirSign) {
  expect_normal(tilted(card_with_tangent({0, 1, 0, 1})), {-kTilt.y, kTilt.x, kTilt.z});
  expect_normal(tilted(card_with_tangent({0, 1, 0, -1})), {kTilt.y, kTilt.x, kTilt.z});
}

TEST(NormalMaps, TakeTheirScale) {
  Stage stage = tilted(card());
  stage.model.materials[0].normal_scale = 0.4F;
  expect_normal(stage, kTilt * Vec3(0.4F, 0.4F, 1));
}

TEST(NormalMaps, TurnAndMirrorWithTheirMeshWhetherOrNotItIsInstanced) {
  const glm::dmat4 same(1);
  const glm::dmat4 turned = rotate(same, 2.0, {0, 0, 1});
  for (const glm::dmat4& transform : {turned, scale(turned, {-2, 2, 2})}) {
    for (const bool given : {false, true}) {
      Stage stage = tilted(given ? card_with_tangent({1, 0, 0, 1}) : card());
      stage.model.instances[0].transform = transform;
      for (const char* how : {"alone", "instanced"}) {
        SCOPED_TRACE(testing::Message() << how << ", tangents " << given << ", determinant "
                                        << determinant(transform));
        expect_normal(stage, glm::mat3(transform) * kTilt);
        stage.model.instances.push_back({0, translate(same, {9, 0, 0})});
      }
    }
  }
}

TEST(NormalMaps, TurnBumpsIntoDentsFromBehind) {
  for (const Mesh& mesh : {card(), card_with_tangent({1, 0, 0, 1})}) {
    Stage stage = tilted(mesh);
    stage.model.instances[0].transform = scale(glm::dmat4(1), {-1, 1, -1});
    expect_normal(stage, {kTilt.x, -kTilt.y, kTilt.z});
  }
}

}  // namespace
}  // namespace splatlight
