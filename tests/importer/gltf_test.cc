// What valid glTF files mean.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Gltf, NodesShareOneMeshAndComposeTransforms) {
  Gltf gltf;
  gltf.set("/nodes", R"([{"children": [1, 2], "translation": [1e9, 0, 0], "rotation": [0, 0, 1, 1]},
                         {"mesh": 0, "scale": [2, 2, 2]}, {"mesh": 0}, {"mesh": 0}])");
  gltf.set("/scenes", R"([{"nodes": [3]}, {"nodes": [0]}])").set("/scene", "1");
  const LoadedScene scene = load(gltf.glb());
  EXPECT_EQ(scene.model.meshes.size(), 1);
  ASSERT_EQ(scene.model.instances.size(), 2);
  EXPECT_EQ(scene.model.instances[1].object_id, 3);
  EXPECT_THAT(corners(scene)[1], is_near({1e9, 2, 0}));
}

TEST(Gltf, IntegersMayHaveADecimalPoint) {
  EXPECT_EQ(corners(load(Gltf().set("/nodes/0/mesh", "0.0").set("/accessors/0/count", "3.0").glb()))
                .size(),
            3);
}

TEST(Gltf, StripsAndFansKeepTheirWinding) {
  Gltf gltf;
  gltf.set(kPrimitive + "/attributes/POSITION",
           gltf.add_floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, 3));
  EXPECT_THAT(load(gltf.set(kPrimitive + "/mode", "5").glb()).model.meshes[0].triangles,
              ElementsAre(glm::uvec3(0, 1, 2), glm::uvec3(1, 3, 2)));
  EXPECT_THAT(load(gltf.set(kPrimitive + "/mode", "6").glb()).model.meshes[0].triangles,
              ElementsAre(glm::uvec3(1, 2, 0), glm::uvec3(2, 3, 0)));
  EXPECT_THAT(load(gltf.set(kPrimitive + "/mode", "1").glb()), has_warning("lines"));
}

TEST(Gltf, ReadsInterleavedQuantisedAttributes) {
  Gltf gltf;
  const std::string shorts = bytes_of<int16_t>({-32768, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9});
  gltf.set(kPrimitive + "/attributes/POSITION", gltf.add_accessor(shorts, 5122, "VEC3", 3));
  gltf.set("/bufferViews/1/byteStride", "8").set("/accessors/1/normalized", "true");
  gltf.set(kPrimitive + "/attributes/COLOR_0", "0");
  const Mesh mesh = load(gltf.glb()).model.meshes[0];
  EXPECT_THAT(mesh.positions, ElementsAre(Vec3(-1, 0, 0), Vec3(1, 0, 0), Vec3(0, 1, 0)));
  EXPECT_EQ(mesh.colors.at(1), Vec4(1, 0, 0, 1));
}

TEST(Gltf, AppliesDefaultWeightsOfASparseMorphTarget) {
  Gltf gltf;
  const std::string places = gltf.add_view(bytes_of<uint8_t>({2}));
  const std::string values = gltf.add_view(bytes_of<float>({0, 0, 4}));
  gltf.set("/accessors/-",
           R"({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": {"count": 1,
      "indices": {"componentType": 5121, "bufferView": )" +
               places + R"(}, "values": {"bufferView": )" + values + "}}}");
  gltf.set(kPrimitive + "/targets", R"([{"POSITION": 1}])").set("/meshes/0/weights", "[0.5]");
  gltf.set("/nodes/-", R"({"mesh": 0, "weights": [1]})");
  const auto points = corners(load(gltf.glb()));
  EXPECT_THAT(points.at(1), is_near({1, 0, 0}));
  EXPECT_THAT(points.at(2), is_near({0, 1, 2}));
  EXPECT_THAT(points.at(5), is_near({0, 1, 4}));
}

TEST(Gltf, JointsPoseASkinAndItsOwnNodeDoesNot) {
  Gltf gltf;
  gltf.set(
      kPrimitive + "/attributes/JOINTS_0",
      gltf.add_accessor(bytes_of<uint8_t>({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}), 5121, "VEC4", 3));
  gltf.set(kPrimitive + "/attributes/WEIGHTS_0",
           gltf.add_floats({1, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 1, 0, 0}, 4));
  gltf.set("/nodes", R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
                         {"translation": [0, 0, 1], "children": [2]}, {"translation": [0, 0, 2]}])");
  gltf.set("/skins", R"([{"joints": [1, 2]}])");
  EXPECT_THAT(corners(load(gltf.glb())),
              ElementsAre(is_near({0, 0, 1}), is_near({1, 0, 2}), is_near({0, 1, 3})));
}

TEST(Gltf, GpuInstancesStayInstances) {
  Gltf gltf;
  std::vector<float> places(3 * 25'000);
  places.back() = 7;
  gltf.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
           gltf.add_floats(places, 3));
  const LoadedScene scene = load(gltf.set("/nodes/0/scale", "[2, 2, 2]").glb());
  EXPECT_EQ(scene.model.meshes.size(), 1);
  EXPECT_EQ(scene.model.instances.size(), 25'000);
  EXPECT_THAT(corners(scene).back(), is_near({0, 2, 14}));
}

TEST(Gltf, APrimitiveKeepsOnlyTheVerticesThatItUses) {
  Gltf gltf;
  std::vector<float> positions(300);
  positions[150] = positions[298] = 1;
  gltf.set(kPrimitive + "/attributes/POSITION", gltf.add_floats(positions, 3));
  gltf.set(kPrimitive + "/indices",
           gltf.add_accessor(bytes_of<uint8_t>({7, 50, 99}), 5121, "SCALAR", 3));
  EXPECT_THAT(load(gltf.glb()).model.meshes[0].positions,
              ElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(0, 1, 0)));
}

TEST(Gltf, DecodesMeshopt) {
  const std::vector<Vec3> positions = {{1, 2, 3}, {4, 5, 6}, {7, 8, 0}};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, 12));
  Gltf gltf;
  gltf.add_view(bytes_of(packed));
  gltf.set("/buffers/-", R"({"byteLength": 36})").set("/bufferViews/0/buffer", "1");
  const std::string extension = "/bufferViews/0/extensions/EXT_meshopt_compression";
  gltf.set(
      extension,
      R"({"buffer": 0, "byteOffset": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"})");
  gltf.set(extension + "/byteLength", std::to_string(packed.size()));
  EXPECT_EQ(load(gltf.glb()).model.meshes[0].positions, positions);
  EXPECT_THAT(outcome(gltf.set(extension + "/count", "2000000000").glb()),
              is_refused_for("meshopt"));
}

TEST(Gltf, DecodesDraco) {
  const std::vector<Vec3> positions = {{1, 2, 3}, {4, 5, 6}, {7, 8, 0}};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), &positions[0], &positions[1],
                                    &positions[2]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  Gltf gltf;
  gltf.add_view({packed.data(), packed.size()});
  gltf.set("/accessors", R"([{"componentType": 5126, "type": "VEC3", "count": 3},
                             {"componentType": 5123, "type": "SCALAR", "count": 3}])");
  gltf.set(kPrimitive + "/indices", "1");
  gltf.set(kPrimitive + "/extensions/KHR_draco_mesh_compression",
           R"({"bufferView": 1, "attributes": {"POSITION": 0}})");
  EXPECT_THAT(load(gltf.glb()).model.meshes[0].positions,
              testing::UnorderedElementsAreArray(positions));
  EXPECT_THAT(outcome(gltf.set("/bufferViews/1/byteLength", "12").glb()), is_refused_for("Draco"));
}

TEST(Gltf, ReadsMaterialExtensions) {
  Gltf gltf;
  gltf.set(kPrimitive + "/material", "0").set("/materials/0", R"({
    "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25, "extensions": {
    "KHR_materials_emissive_strength": {"emissiveStrength": 8}, "KHR_materials_ior": {"ior": 2},
    "KHR_materials_specular": {"specularFactor": 0.5}, "KHR_materials_unlit": {},
    "KHR_materials_transmission": {"transmissionFactor": 1},
    "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 3},
    "KHR_materials_clearcoat": {"clearcoatFactor": 0.75},
    "KHR_materials_sheen": {"sheenColorFactor": [0, 1, 0]}}})");
  const Material m = load(gltf.glb()).model.materials.at(0);
  EXPECT_EQ(m.emission, Rgb(8, 4, 0));
  EXPECT_EQ(m.sheen_color, Rgb(0, 1, 0));
  EXPECT_EQ(m.alpha_mode, AlphaMode::kMask);
  EXPECT_THAT((std::vector{m.metallic, m.alpha_cutoff, m.ior, m.specular, m.transmission,
                           m.attenuation_distance, m.clearcoat}),
              ElementsAre(1, 0.25, 2, 0.5, 1, 3, 0.75));
  EXPECT_TRUE(m.unlit && m.solid && !m.double_sided);
}

TEST(Gltf, ATextureHasItsSamplerTransformAndAnyUvSet) {
  Gltf gltf;
  gltf.set("/images/0/bufferView", gltf.add_view(png({{1, 2, 3, 4}})));
  gltf.set("/textures/0", R"({"source": 0, "sampler": 0})");
  gltf.set("/samplers/0", R"({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728})");
  gltf.set(kPrimitive + "/attributes/TEXCOORD_3", gltf.add_floats({0, 0, 5, 6, 0, 1}, 2));
  gltf.set(kPrimitive + "/material", "0")
      .set("/materials/0/emissiveTexture", R"({"index": 0, "extensions": {
    "KHR_texture_transform": {"texCoord": 3, "offset": [1, 1], "rotation": 1.5707963, "scale": [2, 3]}}})");
  const ModelDescription model = load(gltf.glb()).model;
  const Texture texture = model.materials[0].emission_texture;
  EXPECT_THAT(model.images.at(texture.image).rgba, ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(model.meshes[0].uvs.at(texture.uv_set).at(1), Vec2(5, 6));
  EXPECT_TRUE(texture.wrap_u == Wrap::kClamp && texture.wrap_v == Wrap::kMirror && texture.nearest);
  EXPECT_THAT(WorldPoint(texture.transform * Vec3(1, 1, 1), 0), is_near({4, -1, 0}));
}

TEST(Gltf, PlacesCamerasAndLights) {
  Gltf gltf;
  gltf.set(
      "/cameras/0",
      R"({"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 9}})");
  gltf.set(
      "/extensions/KHR_lights_punctual/lights/0",
      R"({"type": "spot", "color": [1, 0, 0], "intensity": 5, "spot": {"outerConeAngle": 0.5}})");
  gltf.set("/nodes/-",
           R"({"name": "side", "camera": 0, "translation": [5, 0, 0], "rotation": [0, 1, 0, 1],
                           "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  const LoadedScene scene = load(gltf.glb());
  const auto& [name, camera] = scene.cameras.at(0);
  EXPECT_EQ(name, "side");
  EXPECT_THAT(camera.target, is_near({4, 0, 0}));
  EXPECT_EQ(Vec2(camera.ortho_height, camera.aspect), Vec2(4, 2));
  const PunctualLight light = scene.model.lights.at(0);
  EXPECT_EQ(light.intensity, Rgb(5, 0, 0));
  EXPECT_THAT(light.direction, is_near({-1, 0, 0}));
  EXPECT_FLOAT_EQ(light.outer_cone, 0.5);
}

TEST(Gltf, TheAnimationOfACamerasParentIsAWalkthrough) {
  const auto frames = [](const std::string& path, const std::string& interpolation,
                         const std::vector<float>& values) {
    Gltf gltf;
    gltf.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})");
    gltf.set("/nodes/-", R"({"children": [2]})")
        .set("/nodes/-", R"({"camera": 0, "translation": [0, 0, 1]})");
    gltf.set("/animations/0/channels/0",
             R"({"sampler": 0, "target": {"node": 1, "path": ")" + path + "\"}}");
    gltf.set("/animations/0/samplers/0/input", gltf.add_floats({1, 3}, 1));
    gltf.set("/animations/0/samplers/0/output",
             gltf.add_floats(values, path == "rotation" ? 4 : 3));
    gltf.set("/animations/0/samplers/0/interpolation", '"' + interpolation + '"');
    return load(gltf.glb()).walkthrough;
  };
  const auto linear = frames("translation", "LINEAR", {0, 0, 0, 8, 0, 0});
  ASSERT_EQ(linear.size(), 49);
  EXPECT_THAT(linear[12].position, is_near({2, 0, 1}));
  EXPECT_THAT(frames("translation", "STEP", {0, 0, 0, 8, 0, 0}).at(47).position,
              is_near({0, 0, 1}));
  EXPECT_THAT(
      frames("translation", "CUBICSPLINE", {9, 9, 9, 0, 0, 0, 0, 4, 0, 0, 0, 0, 8, 0, 0, 9, 9, 9})
          .at(24)
          .position,
      is_near({4, 1, 1}));
  EXPECT_THAT(
      frames("rotation", "LINEAR", {0, 0, 0, 1, 0, 0.70710678, 0, 0.70710678}).at(16).position,
      is_near({0.5, 0, 0.8660254}));
}

TEST(Gltf, NamesEveryMissingFileAtOnce) {
  Gltf gltf;
  gltf.set("/buffers/0/uri", R"("./data\\a+b%20%C3%A9.bin")");
  gltf.set("/images", R"([{"uri": "100%.png"}, {"uri": "unused.png"}])")
      .set("/textures/0/source", "0");
  gltf.set("/materials/0/normalTexture/index", "0");
  const InputFile main = file("A.GLTF", "\xEF\xBB\xBF" + gltf.text());
  const InputFile buffer = file("data/a+b é.bin", bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}));
  EXPECT_THAT(missing_names(main, {}), ElementsAre("100%.png", buffer.name));
  EXPECT_THAT(missing_names(main, {}, true), ElementsAre(buffer.name));
  EXPECT_THAT(load(main, {buffer, file("100%.png", png({{0, 0, 0, 0}}))}).warnings, IsEmpty());

  const LoadedScene bare = load_scene(main, {buffer}, true, {});
  EXPECT_THAT(bare, has_warning("100%.png"));
  EXPECT_FALSE(bare.model.materials[0].normal_texture);
}

TEST(Gltf, NeverReadsTheDisk) {
  EXPECT_THAT(
      missing_names(Gltf().set("/buffers/0/uri", '"' + std::string(__FILE__) + '"').glb(), {}),
      testing::SizeIs(1));
}

TEST(Gltf, AnUnknownExtensionIsAWarningUnlessRequired) {
  Gltf gltf;
  EXPECT_THAT(load(gltf.set("/extensionsUsed", R"(["ACME_fur"])").glb()), has_warning("ACME_fur"));
  EXPECT_THAT(outcome(gltf.set("/extensionsRequired", R"(["ACME_fur"])").glb()),
              is_refused_for("ACME_fur"));
}

}  // namespace
}  // namespace splatlight::server
