// Damaged glTF files get an error that names the cause, and never crash the importer.
#include <rapidcheck.h>

#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

TEST(DamagedGltf, NamesTheCause) {
  struct Damage {
    std::string pointer, value, cause;
  };
  for (const auto& [pointer, value, cause] : std::vector<Damage>{
           {"/asset/version", R"("1.0")", "version 1.0"},
           {"/accessors/0/count", "4", "past the end"},
           {"/accessors/0/count", "6148914691236517206", "count"},
           {"/accessors/0/byteOffset", "9007199254740991", "past the end"},
           {"/accessors/0/byteOffset", "-12", "byteOffset"},
           {"/accessors/0/bufferView", "1", "buffer view 1"},
           {"/accessors/0/componentType", "5130", "component type"},
           {"/accessors/0/type", R"("VEC2")", "three components"},
           {"/bufferViews/0/byteLength", "4000000000", "truncated"},
           {"/bufferViews/0/byteStride", "4", "stride"},
           {"/bufferViews/0/buffer", "1", "buffer 1"},
           {"/buffers/0/uri", R"("data:;base64,*")", "base64"},
           {"/nodes/0/children", "[0]", "cycle"},
           {"/nodes", R"([{"children": [1]}, {"children": [2]}, {"children": [1]}])", "cycle"},
           {"/nodes/0/children", "[9]", "node 9"},
           {"/nodes/0/mesh", "-2", "mesh -2"},
           {"/nodes/0/mesh", "4294967296", "mesh"},
           {"/nodes/0/mesh", R"("0")", "mesh"},
           {"/nodes/0/skin", "0", "skin 0"},
           {"/nodes/0/camera", "0", "camera 0"},
           {"/nodes/0/scale", "[1e300, 1, 1]", "beyond"},
           {"/scenes", R"([{"nodes": [4]}])", "node 4"},
           {"/materials/0/normalTexture/index", "3", "texture 3"},
           {kPrimitive + "/material", "0", "material 0"},
           {kPrimitive + "/indices", "0", "unsigned"},
           {kPrimitive + "/attributes/NORMAL", "5", "accessor 5"}}) {
    EXPECT_THAT(outcome(Gltf().set(pointer, value).glb()), is_refused_for(cause)) << pointer;
  }
}

TEST(DamagedGltf, BadVerticesAndIndicesAreErrors) {
  Gltf nan;
  nan.set(kPrimitive + "/attributes/POSITION", nan.add_floats({0, 0, 0, 1, NAN, 0, 0, 1, 0}, 3));
  EXPECT_THAT(outcome(nan.glb()), is_refused_for("NaN"));
  Gltf beyond;
  beyond.set(kPrimitive + "/indices",
             beyond.add_accessor(bytes_of<uint8_t>({0, 1, 3}), 5121, "SCALAR", 3));
  EXPECT_THAT(outcome(beyond.glb()), is_refused_for("index 3"));
}

TEST(DamagedGltf, WhatCanBeDoneWithoutIsAWarning) {
  Gltf gltf;
  gltf.set(kPrimitive + "/attributes/NORMAL", gltf.add_floats(std::vector<float>(9, NAN), 3));
  gltf.set("/nodes/-", R"({"mesh": 0, "scale": [0, 0, 0]})")
      .set("/nodes/-", R"({"mesh": 0, "scale": [1, 1, 0]})");
  const LoadedScene scene = load(gltf.glb());
  EXPECT_THAT(scene, testing::AllOf(has_warning("normals"), has_warning("scaled to nothing")));
  EXPECT_EQ(scene.model.instances.size(), 2);
  EXPECT_TRUE(scene.model.meshes[0].normals.empty());
}

TEST(DamagedGltf, TrianglesWithoutAreaMatterOnlyIfThereAreNoOthers) {
  const auto with_indices = [](const std::vector<uint8_t>& indices) {
    Gltf gltf;
    gltf.set(kPrimitive + "/indices",
             gltf.add_accessor(bytes_of(indices), 5121, "SCALAR", indices.size()));
    return load(gltf.glb());
  };
  EXPECT_THAT(with_indices({0, 1, 2, 0, 1, 1}).warnings, testing::IsEmpty());
  EXPECT_THAT(with_indices({0, 1, 1}), has_warning("cannot be seen"));
}

TEST(DamagedGltf, HugeDeclarationsMeetALimit) {
  Gltf zeros;
  zeros.set("/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 3000000000})");
  EXPECT_THAT(outcome(zeros.glb()), is_refused_for("3000000000", "limit"));
  const std::string nested = std::string(1'000'000, '[') + std::string(1'000'000, ']');
  EXPECT_THAT(outcome(file("a.gltf", R"({"extras": )" + nested + "}")),
              is_refused_for("nested", "limit"));
}

TEST(DamagedGltf, ALongChainOfNodesIsFine) {
  std::string nodes = "[";
  for (int i = 1; i < 30'000; ++i) nodes += R"({"children": [)" + std::to_string(i) + "]},";
  EXPECT_EQ(outcome(Gltf().set("/nodes", nodes + R"({"mesh": 0}])").glb()), "loaded");
}

Gltf textured(const std::string& image) {
  Gltf gltf;
  gltf.set("/images/0/bufferView", gltf.add_view(image)).set("/images/0/name", R"("a\nb")");
  return gltf.set("/textures/0/source", "0").set("/materials/0/normalTexture/index", "0");
}

TEST(DamagedGltf, ADamagedImageIsAnErrorUnlessTexturesMayBeMissing) {
  const InputFile main = textured(png({{1, 2, 3, 4}}).substr(0, 45)).glb();
  EXPECT_THAT(outcome(main), is_refused_for("image 'a b' is damaged"));
  EXPECT_THAT(load_scene(main, {}, true, {}), has_warning("damaged"));
  EXPECT_THAT(outcome(textured("P6 30000 20000 255 ...").glb()),
              is_refused_for("30000x20000", "limit"));
}

TEST(DamagedGltf, AnyTruncationIsRefused) {
  const std::string whole = *Gltf().glb().bytes;
  EXPECT_TRUE(rc::check([&] {
    const std::string part =
        whole.substr(0, *rc::gen::resize(100, rc::gen::inRange<size_t>(0, whole.size())));
    RC_ASSERT(outcome(file("a.glb", part)).starts_with("bad"));
  }));
}

TEST(DamagedGltf, AnyChangedByteLoadsOrIsRefused) {
  const std::string whole = *textured(png({{1, 2, 3, 4}})).glb().bytes;
  EXPECT_TRUE(rc::check([&] {
    std::string changed = whole;
    size_t place = *rc::gen::resize(100, rc::gen::inRange<size_t>(0, whole.size()));
    place = std::min(whole.find_first_of("0123456789", place), whole.size() - 1);
    changed[place] = *rc::gen::elementOf(std::string("0123456789-\xFF"));
    RC_ASSERT(!outcome(file("a.glb", changed)).starts_with("crash"));
  }));
}

}  // namespace
}  // namespace splatlight::server
