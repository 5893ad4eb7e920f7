// FBX.
#include <fmt/core.h>

#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

std::string fbx_from(const std::string& creator) {
  return R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
  Creator: ")" +
         creator + R"(" }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "", 2
  P: "FrontAxis", "int", "Integer", "", 1
  P: "FrontAxisSign", "int", "Integer", "", -1
  P: "UnitScaleFactor", "double", "Number", "", 1
} }
Objects: {
  Geometry: 1, "Geometry::a", "Mesh" {
    Vertices: *12 { a: 0,0,0,100,0,0,0,0,100,7,7,7 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
    LayerElementNormal: 0 {
      MappingInformationType: "ByVertice"
      ReferenceInformationType: "IndexToDirect"
      Normals: *3 { a: 0,-1,0 }
      NormalsIndex: *4 { a: 0,0,0,0 }
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 { a: 0 }
    }
    Layer: 0 { LayerElement: {
      Type: "LayerElementMaterial"
      TypedIndex: 0
    }
    LayerElement: {
      Type: "LayerElementNormal"
      TypedIndex: 0
    } }
  }
  Model: 2, "Model::a", "Mesh" { Version: 232 }
  Material: 3, "Material::a", "" { ShadingModel: "phong" }
  Texture: 4, "Texture::a", "" {
    RelativeFilename: "a.png"
    Properties70: { P: "Scaling", "Vector", "", "A", 4,4,1 }
  }
}
Connections: {
  C: "OO", 2, 0
  C: "OO", 1, 2
  C: "OO", 3, 2
  C: "OP", 4, 3, "DiffuseColor"
}
)";
}

LoadedScene load_fbx(const std::string& creator) {
  return load(file("a.fbx", fbx_from(creator)), {file("a.png", png({{1, 2, 3, 4}}))});
}

TEST(Fbx, TextureScaleMeansWhatItsExporterMeant) {
  EXPECT_EQ(load_fbx("FBX SDK").model.materials.at(0).base_color_texture.transform[0][0], 4);
  EXPECT_EQ(load_fbx("Blender 5").model.materials.at(0).base_color_texture.transform[0][0], 0.25);
}

TEST(Fbx, AMeshWithIndexedNormalsAtItsVerticesIsSmooth) {
  EXPECT_THAT(load_fbx("").model.meshes.at(0).normals,
              testing::AllOf(testing::SizeIs(3), testing::Each(is_near({0, -1, 0}))));
}

TEST(Fbx, ZUpCentimetresBecomeYUpMetres) {
  EXPECT_THAT(corners(load_fbx("")), is_the_triangle());
  EXPECT_THAT(outcome(file("a.fbx", fbx_from("").substr(0, 390))), is_refused_for("damaged"));
}

TEST(Fbx, AnOldVersionIsNotCalledDamaged) {
  for (const std::string& old :
       {std::string("FBXHeaderExtension: {\nFBXVersion: 6100\n}\n"),
        std::string("Kaydara FBX Binary  \0\x1A\0", 23) + bytes_of<int>({6100, 0})}) {
    EXPECT_THAT(outcome(file("a.fbx", old)), is_refused_for("FBX 6.1 is not supported"));
  }
}

/// A text file in metres, with one triangle that nodes may show.
class Fbx {
 public:
  using Properties = std::map<std::string, std::string>;

  explicit Fbx(std::string creator = "FBX SDK") : creator_(std::move(creator)) { mesh("floor"); }

  /// These return the node's id.
  int node(const std::string& name, const Properties& properties = {}, int parent = 0,
           const std::string& type = "Null") {
    add("Model", name, type, properties, parent);
    return ids_;
  }
  int mesh(const std::string& name, const Properties& properties = {}, int parent = 0) {
    link(1, node(name, properties, parent, "Mesh"));
    return ids_;
  }
  int optics(const std::string& type, const Properties& properties,
             const std::string& at = "0,0,0") {
    const int id = node("twin", {{"Lcl Translation", at}}, 0, type);
    add("NodeAttribute", "", type, properties, id);
    return id;
  }
  void link(int from, int to, const std::string& property = "") {
    links_ += property.empty() ? fmt::format("C: \"OO\",{},{}\n", from, to)
                               : fmt::format("C: \"OP\",{},{},\"{}\"\n", from, to, property);
  }

  [[nodiscard]] LoadedScene read() const {
    return load(file("a.fbx", fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400
  Creator: "{}" }}
GlobalSettings: {{ Properties70: {{ P: "UnitScaleFactor", "double", "Number", "", 100 }} }}
Definitions: {{ ObjectType: "NodeAttribute" {{ PropertyTemplate: "FbxCamera" {{ Properties70: {{
  P: "AspectWidth", "double", "Number", "", 400
}} }} PropertyTemplate: "FbxLight" {{ Properties70: {{
  P: "Color", "ColorRGB", "Color", "", 0.5,0.5,0.5
}} }} }} }}
Objects: {{
  Geometry: 1, "Geometry::a", "Mesh" {{
    Vertices: *9 {{ a: 0,0,0,1,0,0,0,1,0 }}
    PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
  }}
{}}}
Connections: {{
{}}}
)",
                                          creator_, objects_, links_)));
  }

 private:
  void add(const std::string& kind, const std::string& name, const std::string& type,
           const Properties& properties, int parent) {
    objects_ += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\nProperties70: {{\n", kind, ++ids_,
                            name, type);
    for (const auto& [key, value] : properties) {
      objects_ += fmt::format("P: \"{}\", \"{}\", \"\", \"A\",{}\n", key,
                              value.find(',') != value.npos ? "Vector3D" : "Number", value);
    }
    objects_ += "}\n}\n";
    link(ids_, parent);
  }

  std::string creator_, objects_, links_;
  int ids_ = 1;
};

const std::string kBlender = "Blender (stable FBX IO) - 4.2.0 - 5.12.3";

Camera camera_of(const Fbx::Properties& properties, const std::string& creator = "FBX SDK") {
  Fbx fbx(creator);
  fbx.optics("Camera", properties);
  return fbx.read().cameras.at(0).camera;
}

TEST(Fbx, TheFieldOfViewFollowsTheApertureMode) {
  // The picture is 2:1, and the film 2 by 2 inches.
  const auto tangent = [](const std::string& mode, const std::string& fit = "0") {
    return std::tan(camera_of({{"ApertureMode", mode},
                               {"GateFit", fit},
                               {"FieldOfView", "90"},
                               {"FieldOfViewY", "60"},
                               {"FilmWidth", "2"},
                               {"FilmHeight", "2"},
                               {"FocalLength", "101.6"}})
                        .fov /
                    2);
  };
  EXPECT_NEAR(tangent("0"), std::sqrt(1 / 3.0), 1e-5);
  EXPECT_NEAR(tangent("1"), 0.5, 1e-5);
  EXPECT_NEAR(tangent("2"), 1, 1e-5);
  for (const char* fit : {"0", "1", "4"}) EXPECT_NEAR(tangent("3", fit), 0.25, 1e-5);
  for (const char* fit : {"2", "3"}) EXPECT_NEAR(tangent("3", fit), 0.125, 1e-5);
}

TEST(Fbx, AnOrthographicCameraSpansWhatItsExporterMeant) {
  const Fbx::Properties ortho = {
      {"CameraProjectionType", "1"}, {"OrthoZoom", "3"}, {"GateFit", "2"}};
  EXPECT_EQ(camera_of(ortho).projection, Camera::Projection::kOrthographic);
  EXPECT_FLOAT_EQ(camera_of(ortho).ortho_height, 45);
  EXPECT_FLOAT_EQ(camera_of(ortho, kBlender).ortho_height, 1.5);
}

TEST(Fbx, CamerasAndLightsOfOneNameKeepTheirPlacesAndTargets) {
  Fbx fbx;
  const int target = fbx.node("target", {{"Lcl Translation", "0,0,-1"}});
  fbx.optics("Camera", {}, "1,0,0");
  fbx.link(target, fbx.optics("Camera", {}, "0,0,5"), "LookAtProperty");
  fbx.optics("Light", {}, "2,0,0");
  fbx.link(target,
           fbx.optics("Light", {{"LightType", "2"}, {"InnerAngle", "20"}, {"OuterAngle", "60"}},
                      "3,0,-1"),
           "LookAtProperty");
  const LoadedScene scene = fbx.read();
  EXPECT_THAT(scene.cameras.at(0).camera.target, is_near({2, 0, 0}));
  EXPECT_THAT(scene.cameras.at(1).camera.target, is_near({0, 0, 4}));
  EXPECT_THAT(scene.model.lights.at(0).position, is_near({2, 0, 0}));
  EXPECT_THAT(scene.model.lights.at(0).direction, is_near({0, -1, 0}));
  EXPECT_THAT(scene.model.lights.at(1).direction, is_near({-1, 0, 0}));
  EXPECT_FLOAT_EQ(glm::degrees(scene.model.lights[1].outer_cone), 30);
}

TEST(Fbx, BlendersLampsAreInWattsAndWhiteByDefault) {
  for (const auto& [creator, lamp, sun] :
       {std::tuple(kBlender, 1 / (4 * kPi), 1.F), {"FBX SDK", 0.5F, 0.5F}}) {
    Fbx fbx(creator);
    for (const char* type : {"0", "1"}) fbx.optics("Light", {{"LightType", type}});
    const std::vector<PunctualLight> lights = fbx.read().model.lights;
    EXPECT_FLOAT_EQ(lights.at(0).intensity.r, lamp);
    EXPECT_FLOAT_EQ(lights.at(1).intensity.r, sun);
  }
}

TEST(Fbx, HiddenObjectsAndCoarseLevelsAreLeftOut) {
  Fbx fbx;
  const int hidden = fbx.mesh("twin", {{"Visibility", "0"}, {"RotationPivot", "1,0,0"}});
  fbx.mesh("child", {}, hidden);
  fbx.mesh("independent", {{"Visibility Inheritance", "0"}}, hidden);
  fbx.mesh("twin");
  const int group = fbx.node("group", {}, 0, "LodGroup");
  fbx.mesh("fine", {}, fbx.node("near", {{"Visibility", "0"}}, group));
  fbx.mesh("coarse", {}, fbx.node("far", {}, group));
  for (const char* name : {"tree_LOD1", "tree_LOD0", "rock_LOD2"}) fbx.mesh(name);
  const LoadedScene scene = fbx.read();
  std::vector<uint32_t> ids;
  for (const Instance& instance : scene.model.instances) ids.push_back(instance.object_id);
  EXPECT_THAT(ids, testing::ElementsAre(1, 4, 5, 6, 9, 10));
  EXPECT_THAT(scene, has_warning("hidden"));
}

}  // namespace
}  // namespace splatlight::server
