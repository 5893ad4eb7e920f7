// What glTF files mean beyond their geometry: tangents, visibility, fallbacks and light units.
#include <fmt/core.h>
#include <rapidcheck.h>

#include <numbers>

#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

/// Two triangles that share the edge from vertex 0 to vertex 2, under a normal map.
Mesh mapped_square(const std::vector<float>& uvs) {
  Gltf gltf;
  gltf.set(kPrimitive + "/attributes/POSITION",
           gltf.add_floats({0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0}, 3))
      .set(kPrimitive + "/attributes/NORMAL",
           gltf.add_floats({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 3))
      .set(kPrimitive + "/attributes/TEXCOORD_0", gltf.add_floats(uvs, 2))
      .set(kPrimitive + "/indices",
           gltf.add_accessor(bytes_of<uint32_t>({0, 1, 2, 0, 2, 3}), 5125, "SCALAR", 6))
      .set(kPrimitive + "/material", "0")
      .set("/materials", R"([{"normalTexture": {"index": 0}}])")
      .set("/textures", R"([{"source": 0}])")
      .set("/images", R"([{"uri": "a.png"}])");
  return load(gltf.glb(), {file("a.png", png({{128, 128, 255, 255}}))}).model.meshes.at(0);
}

TEST(Tangents, AreAveragedByAngleOverSharedEdges) {
  // u grows along +X on the right, and along (1, 1, 0) on the left.
  const Mesh mesh = mapped_square({0, 1, 1, 1, 0, 0, -1, 0});
  ASSERT_EQ(mesh.tangents.size(), 4);
  EXPECT_EQ(mesh.tangents[1], Vec4(1, 0, 0, 1));
  EXPECT_THAT(Vec3(mesh.tangents[0]), is_near({std::cos(kPi / 8), std::sin(kPi / 8), 0}));
}

TEST(Tangents, SplitVerticesWhereTheMapIsMirrored) {
  const Mesh mesh = mapped_square({0, 1, 1, 1, 0, 0, 1, 1});
  ASSERT_EQ(mesh.positions.size(), 6);
  for (int k = 0; k < 3; ++k) {
    EXPECT_EQ(mesh.tangents.at(mesh.triangles[0][k]), Vec4(1, 0, 0, 1));
    EXPECT_EQ(mesh.tangents.at(mesh.triangles[1][k]), Vec4(-1, 0, 0, -1));
  }
}

TEST(Tangents, AFaceWithoutAreaOnTheMapTakesItsNeighbours) {
  const Mesh mesh = mapped_square({0, 1, 1, 1, 0, 0, 0, 0});
  EXPECT_EQ(mesh.tangents.at(mesh.triangles.at(1).x), Vec4(1, 0, 0, 1));
}

TEST(GltfNodes, AHiddenOneHidesMeshesAndLightsBelowItButNoCamera) {
  Gltf gltf;
  gltf.set("/extensionsRequired", R"(["KHR_node_visibility"])")
      .set("/extensions", R"({"KHR_lights_punctual": {"lights": [{"type": "point"}]}})")
      .set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}])")
      .set("/nodes/-",
           R"({"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}})")
      .set("/nodes/-",
           R"({"mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0},
                           "KHR_node_visibility": {"visible": true}}})");
  const LoadedScene scene = load(gltf.glb());
  EXPECT_EQ(scene.model.instances.size(), 1);
  EXPECT_EQ(scene.model.lights.size(), 0);
  EXPECT_EQ(scene.cameras.size(), 1);
}

TEST(GltfNodes, ATransformThatCannotBeReadIsNamed) {
  for (const char* value : {"[null, 5, 7]", "[1, 2]", R"(["1", 2, 3])", "2"}) {
    EXPECT_THAT(outcome(Gltf().set("/nodes/0/scale", value).glb()),
                is_refused_for("scale of node 0"));
  }
  EXPECT_THAT(load(Gltf().set("/nodes/0/matrix", "null").glb()), has_warning("matrix of node 0"));
  EXPECT_THAT(load(Gltf().set("/materials", R"([{"emissiveFactor": [null, 1, 1]}])").glb()),
              has_warning("materials/0/emissiveFactor"));
}

Gltf textured(const std::string& texture) {
  Gltf gltf;
  return gltf.set("/materials", R"([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])")
      .set("/textures", "[" + texture + "]")
      .set("/images", R"([{"uri": "a.png"}, {"uri": "a.ktx2"}])");
}

TEST(GltfFallbacks, SpecularAndGlossinessNeedNoneOfTheirs) {
  Gltf gltf = textured(R"({"source": 0})");
  gltf.set("/materials/0/extensions",
           R"({"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0}})");
  EXPECT_FALSE(load(gltf.glb()).model.materials.at(0).base_color_texture);
}

TEST(GltfFallbacks, BasisUsesItsOwnOrSaysHowToConvert) {
  Gltf gltf = textured(R"({"extensions": {"KHR_texture_basisu": {"source": 1}}})");
  EXPECT_THAT(load(gltf.glb()), has_warning("ktxdecompress"));
  gltf.set("/extensionsRequired", R"(["KHR_texture_basisu"])");
  EXPECT_THAT(outcome(gltf.glb()), is_refused_for("ktxdecompress"));
  gltf.set("/textures/0/source", "0");
  EXPECT_EQ(load(gltf.glb(), {file("a.png", png({{1, 2, 3, 4}}))}).model.images.size(), 1);
}

const std::string kBlender = "Khronos glTF Blender I/O v4.2.57";
constexpr double kSphere = 4 * std::numbers::pi;

InputFile lit(const std::string& generator, const std::string& type, double intensity) {
  return Gltf()
      .set("/asset/generator", '"' + generator + '"')
      .set("/extensions/KHR_lights_punctual/lights",
           fmt::format(R"([{{"type": "{}", "intensity": {}}}])", type, intensity))
      .set("/nodes/0/extensions", R"({"KHR_lights_punctual": {"light": 0}})")
      .glb();
}

float intensity_of(const InputFile& main, std::optional<float> scale = {}) {
  return load_scene(main, {}, false, {}, scale).model.lights.at(0).intensity.r;
}

TEST(LightUnits, BlendersModeIsToldAtAnyStrength) {
  EXPECT_TRUE(rc::check([](bool is_sun, bool is_unitless) {
    const int digits = *rc::gen::resize(100, rc::gen::inRange(1, 683));
    const float strength = digits * *rc::gen::element(0.001, 0.1, 1.0, 100.0);
    const double right = is_sun ? strength : strength / kSphere;
    const float seen = intensity_of(
        lit(kBlender, is_sun ? "directional" : "point", right * (is_unitless ? 1 : 683)));
    RC_ASSERT(std::abs(seen / right - 1) < 1e-5);
  }));
}

TEST(LightUnits, OtherFilesAndTheUsersScale) {
  EXPECT_FLOAT_EQ(intensity_of(lit("Khronos glTF Blender I/O v1.8.19", "point", 100)),
                  100 / kSphere);
  EXPECT_FLOAT_EQ(intensity_of(lit(kBlender, "point", 100)), 100 / kSphere);
  EXPECT_FLOAT_EQ(intensity_of(lit(kBlender, "point", 5435.14)), 5435.14 / 683);
  EXPECT_FLOAT_EQ(intensity_of(lit(kBlender, "point", 7.9577)), 7.9577);
  EXPECT_EQ(intensity_of(lit("another", "directional", 683)), 683);
  const InputFile stock = lit(kBlender, "directional", 683);
  EXPECT_THAT(load(stock), has_warning("--light-scale"));
  EXPECT_EQ(intensity_of(stock, 2), 1366);
}

}  // namespace
}  // namespace splatlight::server
