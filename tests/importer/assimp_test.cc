// OBJ, PLY, STL, FBX and COLLADA.
#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

using testing::ElementsAre;

const std::string kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.5 0.25\nf 1/1 2/1 3/1 4/1\n";

auto is_the_triangle() {
  return ElementsAre(is_near({0, 0, 0}), is_near({1, 0, 0}), is_near({0, 1, 0}));
}

ModelDescription with_material(const std::string& statements, std::vector<InputFile> images = {}) {
  images.push_back(file("a.mtl", "newmtl m\n" + statements));
  return load(file("a.obj", "mtllib a.mtl\nusemtl m\n" + kSquare), images).model;
}

TEST(Obj, PolygonsBecomeTrianglesThatShareVertices) {
  const Mesh mesh =
      load(file("A.OBJ", "\xEF\xBB\xBF" + kSquare + "f 1/1 2/1 3/1")).model.meshes.at(0);
  EXPECT_EQ(mesh.triangles.size(), 3);
  EXPECT_EQ(mesh.positions.size(), 4);
  EXPECT_EQ(mesh.uvs[0].at(0), Vec2(0.5, 0.75));
}

TEST(Obj, AsksForItsLibrariesAndThenForTheTexturesInUse) {
  const InputFile main = file("a.obj", "mtllib my stuff\\one.mtl two.MTL\r\nusemtl a b\r\n" +
                                           kSquare + "usemtl c\r\nf 1 2 3\r\n");
  const InputFile one =
      file("my stuff/one.mtl", "\xEF\xBB\xBFnewmtl a b\r\nmap_Kd ..\\wood grain.png \r\n");
  const InputFile two =
      file("two.MTL", "newmtl unused\nmap_Kd no.png\nnewmtl c\nmap_Kd C:\\art\\50%20.png");
  EXPECT_THAT(missing_names(main, {}), ElementsAre(one.name, two.name));
  EXPECT_THAT(missing_names(main, {one, two}), ElementsAre("C:/art/50%20.png", "wood grain.png"));
  const std::string image = png({{1, 2, 3, 4}});
  EXPECT_EQ(load(main, {one, two, file("C:/art/50%20.png", image), file("wood grain.png", image)})
                .model.images.size(),
            2);
  EXPECT_THAT(load_scene(main, {}, true, {}), has_warning("two.MTL"));
}

TEST(Obj, MaterialsMeanWhatBlenderMeans) {
  const Material gold =
      with_material("Kd 1 0.5 0\nKa 1 1 1\nNs 250\nillum 3\nKe 2 0 0").materials.at(0);
  EXPECT_EQ(gold.base_color, Vec4(1, 0.5, 0, 1));
  EXPECT_EQ(Vec3(gold.metallic, gold.roughness, gold.emission.r), Vec3(1, 0.5, 2));
  const Material physical =
      with_material("Pr 0.25\nPm 0.5\naniso 0\nanisor 0\nd 0.75").materials.at(0);
  EXPECT_EQ(Vec3(physical.roughness, physical.metallic, physical.base_color.a),
            Vec3(0.25, 0.5, 0.75));
  EXPECT_EQ(physical.alpha_mode, AlphaMode::kBlend);
  const Material glass = with_material("illum 7\nNi 2\nKd 0 0 0").materials.at(0);
  EXPECT_EQ(Vec3(glass.transmission, glass.ior, glass.base_color.r), Vec3(1, 2, 1));
}

TEST(Obj, PacksSeparateMapsIntoChannels) {
  const ModelDescription model = with_material(
      "map_Kd -o 0.5 0.25 0 -s 3 2 1 color.png\nmap_d grey.png\nmap_Pr grey.png\nmap_Bump grey.png",
      {file("color.png", png({{1, 2, 3, 255}})),
       file("grey.png", png({{7, 7, 7, 255}, {9, 9, 9, 255}}))});
  const Material material = model.materials.at(0);
  EXPECT_THAT(model.images.at(material.base_color_texture.image).rgba,
              ElementsAre(1, 2, 3, 7, 1, 2, 3, 9));
  EXPECT_EQ(model.images.at(material.metallic_roughness_texture.image).rgba.at(5), 9);
  EXPECT_EQ(material.base_color_texture.transform * Vec3(0, 1, 1), Vec2(0.5, 0.75));
  EXPECT_FALSE(material.normal_texture);
}

TEST(Obj, DamageIsRefused) {
  EXPECT_THAT(load(file("a.obj", "mtllib a.mtl\nusemtl m\n" + kSquare), {file("a.mtl", "")}),
              has_warning("not defined"));
  EXPECT_THAT(load(file("a.obj", kSquare + "f 1/1 2/1 3/1")), has_warning("truncated"));
  EXPECT_THAT(outcome(file("a.obj", kSquare + "f 1 2 9\n")), is_refused_for("out of range"));
  EXPECT_THAT(outcome(file("a.obj", "v nan 0 0\n" + kSquare)), is_refused_for("NaN"));
  EXPECT_THAT(outcome(file("a.obj", "just a letter to a friend\n")), is_refused_for("a.obj"));
  EXPECT_THAT(outcome(file("a.blend", kSquare)), is_refused_for("unknown format"));
}

TEST(Obj, ALastLineThatIsPlainlyCutIsRefused) {
  for (const char* cut :
       {"v 1 0", "v 1 0 0.1", "vt 0.", "f", "f 1/1 2/1", "f 1/1 2/1 3", "f 1/1 2/1 3/"}) {
    EXPECT_THAT(outcome(file("a.obj", kSquare + cut)), is_refused_for("is truncated")) << cut;
  }
  EXPECT_THAT(load(file("a.obj", kSquare + "# the end")).warnings, testing::IsEmpty());
}

std::string ply_header(const std::string& format, const std::string& vertices = "3") {
  return "ply\nformat " + format + " 1.0\nelement scanner 1\nproperty uchar id\nelement vertex " +
         vertices +
         "\nproperty float x\nproperty float y\nproperty float z\n"
         "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
}

TEST(Ply, ReadsLooseText) {
  const std::string body = "7\n\n0 0 0\r\n\r\n 1 0 0 \n0\t1 0\n3 0 1 2";
  EXPECT_THAT(corners(load(file("a.ply", ply_header("ascii") + body))), is_the_triangle());
}

TEST(Ply, ReadsBinaryDataThatStartsWithANewlineAndRefusesAnyTruncation) {
  const std::string header = ply_header("binary_little_endian");
  std::string body =
      "\n" + bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) + "\3" + bytes_of<int>({0, 1, 2});
  body[1] = '\n';
  EXPECT_THAT(corners(load(file("a.ply", header + body))), is_the_triangle());
  for (size_t size = 0; size < body.size(); size += 7) {
    EXPECT_THAT(outcome(file("a.ply", header + body.substr(0, size))), is_refused_for("truncated"));
  }
}

TEST(Ply, DamageIsRefused) {
  const std::string vertices = "7\n0 0 0\n1 0 0\n0 1 0\n";
  EXPECT_THAT(outcome(file("a.ply", ply_header("ascii", "4000000000") + vertices)),
              is_refused_for("4000000000"));
  EXPECT_THAT(outcome(file("a.ply", ply_header("ascii") + vertices + "4 0 1 2 99")),
              is_refused_for("index 99"));
  EXPECT_THAT(outcome(file("a.ply", ply_header("ascii") + vertices + "3 0 1")),
              is_refused_for("truncated"));
}

TEST(Ply, VertexColoursAreSrgb) {
  const ModelDescription model =
      load(file("a.ply",
                "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float "
                "y\nproperty float z\n"
                "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                "element face 1\nproperty list uchar int vertex_index\nend_header\n"
                "0 0 0 255 188 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n"))
          .model;
  EXPECT_THAT(Rgb(model.meshes.at(0).colors.at(0)), is_near({1, 0.5, 0}, 0.01));
  EXPECT_EQ(model.materials.at(0).base_color, Vec4(1));
}

TEST(Stl, ReadsBothFormsAndRefusesThemTruncated) {
  const std::string text =
      "solid a\r\nfacet normal 0 0 0\r\nouter loop\r\nvertex 0 0 0\r\nvertex 1 0 0\r\n"
      "vertex 0 1 0\r\nendloop\r\nendfacet\r\nendsolid a\r\n";
  const std::string binary = "solid" + std::string(75, ' ') + bytes_of<int>({1}) +
                             bytes_of<float>({0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0}) +
                             std::string(2, '\0');
  for (const std::string& whole : {text, binary}) {
    EXPECT_THAT(corners(load(file("a.stl", whole))), is_the_triangle());
    EXPECT_THAT(outcome(file("a.stl", whole.substr(0, whole.size() - 12))),
                is_refused_for("truncated"));
  }
}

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

std::string collada(const std::string& inside_node) {
  return R"(<?xml version="1.0"?><COLLADA version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="f" count="9">0 0 0 2 0 0 0 0 2</float_array>
    <technique_common><accessor source="#f" count="3" stride="3">
      <param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_nodes><node id="n"><instance_geometry url="#g"/>)" +
         inside_node + R"(</node></library_nodes>
<library_visual_scenes><visual_scene id="s">
  <node><instance_node url="#n"/></node><node><instance_node url="#n"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
}

TEST(Collada, KeepsInstancesAndTakesAxisAndUnit) {
  LoadedScene scene = load(file("a.dae", collada("")));
  EXPECT_EQ(scene.model.meshes.size(), 1);
  ASSERT_EQ(scene.model.instances.size(), 2);
  scene.model.instances.pop_back();
  EXPECT_THAT(corners(scene), is_the_triangle());
}

TEST(Collada, DamageIsRefused) {
  EXPECT_THAT(outcome(file("a.dae", collada(R"(<instance_node url="#n"/>)"))),
              is_refused_for("cycle"));
  EXPECT_THAT(outcome(file("a.dae", collada("").substr(0, 500))), is_refused_for("truncated"));
  for (const auto& [from, to, cause] :
       std::vector<std::array<std::string, 3>>{{"0 1 2<", "0 1x 2<", "1x"},
                                               {"0 1 2<", "0 1 3<", "index"},
                                               {R"("9")", R"("2000000000")", "2000000000"}}) {
    std::string text = collada("");
    text.replace(text.find(from), from.size(), to);
    EXPECT_THAT(outcome(file("a.dae", text)), is_refused_for(cause));
  }
}

}  // namespace
}  // namespace splatlight::server
