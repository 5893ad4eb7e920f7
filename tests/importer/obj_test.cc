// OBJ and MTL.
#include <fmt/core.h>
#include <rapidcheck.h>

#include <numeric>

#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

using testing::ElementsAre;

const std::string kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.5 0.25\nf 1/1 2/1 3/1 4/1\n";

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

LoadedScene load_obj(const std::string& text) { return load(file("a.obj", text)); }

TEST(Obj, ReadsTextAsPeopleWriteIt) {
  for (const char* text : {"v .0 -.0 0.\nv +1 0e0 0\nv 0 .1E1 0\nf 1 2 3\n",
                           "  v 0 0 0\n\tv\t1 0 0 # second\nv 0 1 0#third\n  f 1 2 3 # 4\n",
                           "V 0 0 0\rV 1,0 0 0\rV 0 2 0 2\rF -3 -2 -1\r",
                           "v 0 0 0\nv 1 0 \\\r\n 0\nv 0 1 0\nf 1 \\\n2\\\n 3\n",
                           "f 1// 2// 3//\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv nan -1.#IND00 0\ns off\n",
                           "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1/1/1 2/2/1 3/0/1\n"}) {
    EXPECT_THAT(corners(load_obj(text)), is_the_triangle()) << text;
  }
}

TEST(Obj, AnErrorNamesItsLine) {
  EXPECT_THAT(outcome(file("a.obj", "\nv 0 O 0\n" + kSquare)), is_refused_for("line 2: 'O'"));
  EXPECT_THAT(outcome(file("a.obj", "v 0 0\n" + kSquare)), is_refused_for("line 1: a number"));
  EXPECT_THAT(outcome(file("a.obj", kSquare + "f 0 1 2\n")), is_refused_for("line 7"));
  EXPECT_THAT(outcome(file("a.obj", "mtllib a.mtl\nusemtl m\n" + kSquare),
                      {file("a.mtl", "newmtl m\nKd red\nNs 1\n")}),
              is_refused_for("a.mtl, line 2: 'red'"));
}

TEST(Obj, ObjectsAreNumberedInOrder) {
  std::vector<uint32_t> ids;
  const LoadedScene scene =
      load_obj("o a\n" + kSquare + "g none\ng b\nf 1 2 3\nusemtl m\nf 1 2 3\n");
  for (const Instance& instance : scene.model.instances) ids.push_back(instance.object_id);
  EXPECT_THAT(ids, ElementsAre(1, 2, 2));
}

TEST(Obj, VertexColoursRunToOneOrTo255) {
  for (const std::string color : {" 1 0.737 0\n", " 255 188 0\n"}) {
    const LoadedScene scene =
        load_obj("v 0 0 0" + color + "v 1 0 0" + color + "v 0 1 0" + color + "f 1 2 3\n");
    EXPECT_THAT(Rgb(scene.model.meshes.at(0).colors.at(0)), is_near({1, 0.5, 0}, 0.01));
  }
}

TEST(Obj, CoordinatesOnAMapKeepTheirMillimetres) {
  EXPECT_TRUE(rc::check([] {
    const auto any = [] {
      return *rc::gen::resize(100, rc::gen::inRange(-9'000'000, 9'000'000)) + 0.678;
    };
    const WorldPoint at{any(), any(), any()};
    const LoadedScene scene =
        load_obj(fmt::format("v 0 0 0\nv {0} {1} {2}\nv {3} {1} {2}\nv {0} {4} {2}\nf 2 3 4\n",
                             at.x, at.y, at.z, at.x + 0.001, at.y + 20));
    RC_ASSERT(distance(corners(scene).at(1), at + WorldPoint(0.001, 0, 0)) < 1e-5);
  }));
}

TEST(Obj, ConcavePolygonsAreCoveredExactly) {
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t>& numbers, uint8_t start) {
    RC_PRE(!numbers.empty());
    // A skyline, which has corners in a line and corners given twice.
    std::string text = fmt::format("v 0 0 0\nv {} 0 0\n", numbers.size());
    int area = 0;
    for (size_t x = numbers.size(); x-- > 0;) {
      area += 1 + numbers[x] % 4;
      text += fmt::format("v {0} {2} 0\nv {1} {2} 0\n", x + 1, x, 1 + numbers[x] % 4);
    }
    const size_t count = 2 + 2 * numbers.size();
    text += "f";
    for (size_t i = 0; i < count; ++i) text += fmt::format(" {}", 1 + (start + i) % count);
    const std::vector<double> all = areas(load_obj(text + "\n"));
    RC_ASSERT(all.size() == count - 2);
    RC_ASSERT(std::ranges::min(all) >= 0);
    RC_ASSERT(std::reduce(all.begin(), all.end()) == area);
  }));
}

TEST(Mtl, ColoursComeInSeveralForms) {
  for (const char* grey :
       {"Kd 0.5", "  kd .5 .5 .5 # grey", "Kd 0,5 0,5 0,5", "Kd xyz 0.4752 0.5 0.5445"}) {
    EXPECT_THAT(Rgb(with_material(grey).materials.at(0).base_color), is_near({0.5, 0.5, 0.5}, 1e-3))
        << grey;
  }
  EXPECT_EQ(with_material("Tr 0.25").materials.at(0).base_color.a, 0.75);
}

TEST(Mtl, AHashMayBePartOfAName) {
  const InputFile library = file(
      "a.mtl", "newmtl Material #1\nKd 0\nnewmtl Material #2\nKd 1\nnewmtl b # grey\nKd 0.5\n");
  for (const auto& [name, level] : {std::pair("Material #2", 1.0), {"b", 0.5}, {"b #other", 0.5}}) {
    const InputFile main =
        file("a.obj", fmt::format("mtllib a.mtl # all\nusemtl {}\n{}", name, kSquare));
    EXPECT_EQ(load(main, {library}).model.materials.at(0).base_color.r, level) << name;
  }
}

TEST(Mtl, MapOptionsMayBeShortOrFollowTheName) {
  const InputFile image = file("2 #a.png", png({{128, 128, 255, 255}}));
  const auto material = [&](const std::string& text) {
    return with_material(text, {image}).materials.at(0);
  };
  const auto scale = [&](const std::string& line) {
    const glm::mat3x2 transform = material(line).base_color_texture.transform;
    return Vec2(transform[0][0], transform[1][1]);
  };
  EXPECT_EQ(scale("map_Kd -s 4 5 1 2 #a.png # wood"), Vec2(4, 5));
  EXPECT_EQ(scale("map_Kd -s 4 5 -blendu on 2 #a.png"), Vec2(4, 5));
  EXPECT_EQ(scale("MAP_KD 2 #a.png -s 4"), Vec2(4, 1));
  EXPECT_EQ(material("map_Kd -clamp on 2 #a.png").base_color_texture.wrap_u, Wrap::kClamp);
  EXPECT_EQ(material("bump 2 #a.png -bm 0.25").normal_scale, 0.25);
  EXPECT_TRUE(material("map_refl 2 #a.png").metallic_roughness_texture);
  EXPECT_FALSE(material("refl -type sphere sky.png").metallic_roughness_texture);
}

TEST(Mtl, Illum6IsGlassExceptFromBlender) {
  const auto read = [](const std::string& first_line) {
    const InputFile library = file("a.mtl", first_line + "\nnewmtl m\nKa 1 1 1\nd 0.5\nillum 6\n");
    const Material m =
        load(file("a.obj", "mtllib a.mtl\nusemtl m\n" + kSquare), {library}).model.materials.at(0);
    return Vec3(m.transmission, m.metallic, m.base_color.a);
  };
  EXPECT_EQ(read(""), Vec3(1, 0, 1));
  EXPECT_EQ(read("# Blender 4.2.0 MTL File: 'None'"), Vec3(0, 1, 0.5));
}

}  // namespace
}  // namespace splatlight::server
