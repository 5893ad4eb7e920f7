// COLLADA.
#include <fmt/core.h>
#include <rapidcheck.h>

#include <numeric>

#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

std::string collada(const std::string& inside_node, const std::string& libraries = "") {
  return R"(<?xml version="1.0"?><COLLADA version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>)" +
         libraries + R"(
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

Camera camera_of(const std::string& lens) {
  const std::string library = R"(<library_cameras><camera id="c"><optics><technique_common>)" +
                              lens + "</technique_common></optics></camera></library_cameras>";
  return load(file("a.dae", collada(R"(<instance_camera url="#c"/>)", library)))
      .cameras.at(0)
      .camera;
}

TEST(Collada, AnyTwoOfACamerasNumbersWillDo) {
  for (const std::string numbers : {"<yfov>60</yfov>", "<xfov>120</xfov><yfov>60</yfov>",
                                    "<xfov>120</xfov><aspect_ratio>3</aspect_ratio>",
                                    "<yfov>60</yfov><aspect_ratio>3</aspect_ratio>"}) {
    EXPECT_NEAR(glm::degrees(camera_of("<perspective>" + numbers + "</perspective>").fov), 60, 1e-3)
        << numbers;
  }
  const Camera camera = camera_of("<orthographic><xmag>3</xmag><ymag>2</ymag></orthographic>");
  EXPECT_EQ(camera.projection, Camera::Projection::kOrthographic);
  EXPECT_EQ(Vec2(camera.ortho_height, camera.aspect), Vec2(2, 1.5));  // The unit is half a metre.
}

TEST(Collada, SpotsOnNodesOfOneNameKeepTheirPlacesAndCones) {
  const std::string library =
      R"(<library_lights><light id="l"><technique_common><spot><color>1 2 3</color>
    <falloff_angle>40</falloff_angle><falloff_exponent>1</falloff_exponent></spot></technique_common></light></library_lights>)";
  std::string nodes;
  for (const int x : {2, 4})
    nodes += fmt::format(
        R"(<node name="a"><translate>{} 0 0</translate><instance_light url="#l"/></node>)", x);
  const std::vector<PunctualLight> lights =
      load(file("a.dae", collada(nodes, library))).model.lights;
  ASSERT_EQ(lights.size(), 4);
  EXPECT_THAT(lights[0].position, is_near({1, 0, 0}));
  EXPECT_THAT(lights[1].position, is_near({2, 0, 0}));
  EXPECT_THAT(lights[1].direction, is_near({0, -1, 0}));
  EXPECT_EQ(lights[1].intensity, Rgb(1, 2, 3));
  EXPECT_FLOAT_EQ(glm::degrees(lights[1].outer_cone), 20);
}

TEST(Collada, AWallIsCoveredExactlyAroundItsWindows) {
  EXPECT_TRUE(rc::check([](const std::array<uint8_t, 16>& cells) {
    std::string points;
    int count = 0;
    const auto rectangle = [&](int x, int z, int width, int height, bool is_reversed) {
      points +=
          fmt::format("{0} 0 {1} {2} 0 {1} {2} 0 {3} {0} 0 {3} ", x, z, x + width, z + height);
      count += 4;
      return fmt::format("{} {} {} {}", count - 4, count - (is_reversed ? 1 : 3), count - 2,
                         count - (is_reversed ? 3 : 1));
    };
    std::string polygon = "<p>" + rectangle(0, 0, 17, 17, false) + "</p>";
    int area = 17 * 17;
    for (int i = 0; i < 16; ++i) {
      const int width = cells[i] % 4;
      const int height = 1 + cells[i] / 4 % 2;
      if (width == 0) continue;
      polygon += "<h>" +
                 rectangle(1 + i % 4 * 4, 1 + i / 4 * 4 + cells[i] / 8 % 2, width, height,
                           cells[i] / 16 % 2) +
                 "</h>";
      area -= width * height;
    }
    std::string text = collada("");
    const auto replace = [&](const std::string& from, const std::string& to) {
      text.replace(text.find(from), from.size(), to);
    };
    replace(R"("9">0 0 0 2 0 0 0 0 2)", fmt::format(R"("{}">{})", 3 * count, points));
    replace(R"(count="3")", fmt::format(R"(count="{}")", count));
    replace("<triangles", "<polygons");
    replace("<p>0 1 2</p></triangles>", "<ph>" + polygon + "</ph></polygons>");
    const std::vector<double> all = areas(load(file("a.dae", text)));
    RC_ASSERT(std::ranges::min(all) >= 0);
    RC_ASSERT(std::reduce(all.begin(), all.end()) == area / 2.0);  // Twice, at half the size.
  }));
}

}  // namespace
}  // namespace splatlight::server
