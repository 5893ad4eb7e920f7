// The scene message, and with it the checks that every format's result goes through.
#include <google/protobuf/text_format.h>
#include <rapidcheck.h>

#include "splatlight/v1/scene.pb.h"
#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

using testing::ElementsAre;

const std::string kPositions = "positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] ";
const std::string kMesh = "meshes {" + kPositions + "} ";

InputFile message(const std::string& text) {
  v1::Scene scene;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &scene)) << text;
  return file("a.splatscene", scene.SerializeAsString());
}

TEST(SceneMessage, PositionsAloneAreAScene) {
  const LoadedScene scene = load(message(kMesh));
  EXPECT_THAT(corners(scene), ElementsAre(WorldPoint(0), WorldPoint(1, 0, 0), WorldPoint(0, 1, 0)));
  EXPECT_EQ(scene.model.materials.at(scene.model.meshes[0].material).base_color, Vec4(1));
  EXPECT_EQ(scene.model.instances[0].object_id, 1);
  EXPECT_TRUE(scene.warnings.empty());
}

TEST(SceneMessage, ImagesComeAsPixelsOrFiles) {
  const InputFile main = message(kMesh + R"(images { pixels { width: 1 height: 1 rgba: "abcd" } }
      images { encoded: "P5 1 1 255 e" } images { file: "b.png" })");
  EXPECT_THAT(missing_names(main, {}), ElementsAre("b.png"));
  const auto images = load(main, {file("b.png", png({{1, 2, 3, 4}}))}).model.images;
  EXPECT_EQ(bytes_of(images.at(0).rgba) + bytes_of(images.at(1).rgba) + bytes_of(images.at(2).rgba),
            "abcdeee\xFF\1\2\3\4");
}

TEST(SceneMessage, EveryIndexSizeAndNumberIsChecked) {
  const std::string image = R"(images { pixels { width: 1 height: 1 rgba: "abcd" } } )";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"meshes { positions: [1, 2] }", "multiple of 3"},
           {"meshes { positions: [1, 2, inf] indices: [0, 0, 0] }", "infinite"},
           {"meshes {" + kPositions + "indices: [0, 1, 3] }", "index 3"},
           {"meshes {" + kPositions + "uvs: [0, 1] }", "for 3 vertices"},
           {"meshes {" + kPositions + "uvs: [0, 0, 0, 0, 0, 0, 0, 0] }", "for 3 vertices"},
           {"meshes {" + kPositions + "material: 0 }", "material 0"},
           {kMesh + "instances { mesh: 1 }", "mesh 1"},
           {kMesh + "instances { transform: [1] }", "16 numbers"},
           {kMesh + "instances { transform: [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1] }",
            "column by column"},
           {kMesh + "instances { transform: [nan,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1] }", "NaN"},
           {R"(images { pixels { width: 65536 height: 65536 rgba: "abcd" } })", "4 bytes"},
           {"materials { roughness: nan }", "roughness"},
           {"materials { alpha_mode: 9 }", "alpha mode"},
           {"materials { sheen_color_texture {} }", "image 0"},
           {image + "materials { normal_texture { uv_set: 2 } }", "UV set 2"},
           {image + "materials { normal_texture { transform: [1] } }", "six"},
           {"lights { intensity { r: -1 } }", "intensity"},
           {"lights { position { x: nan } }", "position"},
           {"lights { range: nan }", "range"}}) {
    EXPECT_THAT(outcome(message(text)), is_refused_for(cause)) << text;
  }
  EXPECT_THAT(outcome(file("a.splatscene", "\x1A\x7F")), is_refused_for("damaged"));
}

TEST(SceneMessage, OddMaterialsAndCamerasAreWarnings) {
  const LoadedScene scene = load(message(
      kMesh +
      R"(materials { name: "odd" metallic: 2 } cameras { name: "blind" } cameras { target { z: 1 } })"));
  EXPECT_THAT(scene, testing::AllOf(has_warning("'odd': metallic"), has_warning("'blind'")));
  EXPECT_EQ(scene.model.materials.at(0).metallic, 1);
  EXPECT_EQ(scene.cameras.size(), 1);
}

TEST(SceneMessage, LimitsHoldAndGiveBothNumbers) {
  const InputFile main =
      message(kMesh + kMesh + R"(images { pixels { width: 2 height: 1 rgba: "abcdefgh" } })");
  for (const auto limit : {&LoadLimits::triangles, &LoadLimits::instanced_triangles,
                           &LoadLimits::instances, &LoadLimits::texture_pixels}) {
    LoadLimits limits;
    limits.*limit = 2;
    EXPECT_EQ(outcome(main, {}, limits), "loaded");
    limits.*limit = 1;
    EXPECT_THAT(outcome(main, {}, limits), testing::MatchesRegex("limit.* 2 .*the limit is 1"));
  }
}

TEST(SceneMessage, AnyMeshArrivesUnchanged) {
  EXPECT_TRUE(rc::check([](const std::vector<std::array<int16_t, 3>>& vertices,
                           const std::vector<std::array<uint32_t, 3>>& triangles) {
    RC_PRE(!vertices.empty() && !triangles.empty());
    v1::Scene scene;
    v1::Mesh& sent = *scene.add_meshes();
    for (const auto& vertex : vertices) sent.mutable_positions()->Add(vertex.begin(), vertex.end());
    for (const auto& triangle : triangles) {
      for (const uint32_t index : triangle) sent.add_indices(index % vertices.size());
    }
    const Mesh mesh = load(file("a.splatscene", scene.SerializeAsString())).model.meshes.at(0);
    RC_ASSERT(bytes_of(mesh.positions) ==
              bytes_of<float>({sent.positions().begin(), sent.positions().end()}));
    RC_ASSERT(bytes_of(mesh.triangles) ==
              bytes_of<uint32_t>({sent.indices().begin(), sent.indices().end()}));
  }));
}

TEST(CameraMessage, FillsInDefaultsAndSurvivesARoundTrip) {
  v1::Camera message;
  EXPECT_THROW(camera_from_message(message), BadInput);
  message.mutable_target()->set_x(3);
  message.set_shift_y(0.25);
  const Camera camera = camera_from_message(camera_to_message(camera_from_message(message)));
  EXPECT_EQ(camera.up, Vec3(0, 1, 0));
  EXPECT_EQ(Vec3(camera.shift, camera.aspect), Vec3(0, 0.25, 0));
  EXPECT_FLOAT_EQ(camera.fov, kPi / 4);
  for (const float fov : {-1.F, 180.F, NAN}) {
    message.set_fov_degrees(fov);
    EXPECT_THROW(camera_from_message(message), BadInput);
  }
}

}  // namespace
}  // namespace splatlight::server
