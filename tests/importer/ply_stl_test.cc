// PLY and STL.
#include <rapidcheck.h>

#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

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
  EXPECT_EQ(model.materials.at(model.meshes[0].material).base_color, Vec4(1));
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

TEST(Stl, KeywordsHaveAnyCaseAndNamesAnyWords) {
  EXPECT_THAT(
      corners(load(file("a.stl",
                        "SOLID vertex test\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 0\nVertex 1 "
                        "0 0\nVERTEX 0 .1E1 0\nENDLOOP\nENDFACET\nENDSOLID\n"))),
      is_the_triangle());
}

TEST(Stl, FacetColoursFollowTheHeader) {
  const auto color = [](std::string header, uint16_t bits) {
    header.resize(80, '\x7F');
    const std::string triangle = bytes_of<float>({0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0});
    return load(file("a.stl", header + bytes_of<int>({1}) + triangle + bytes_of<uint16_t>({bits})))
        .model.meshes.at(0)
        .colors.at(0);
  };
  EXPECT_THAT(Rgb(color("", 0x801F)), is_near({0, 0, 1}));
  EXPECT_THAT(Rgb(color("COLOR=", 0x001F)), is_near({1, 0, 0}));
}

/// A square of two faces that share vertices.
InputFile square(const std::string& properties, const std::string& first,
                 const std::string& second) {
  return file(
      "a.ply",
      "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b c.png\n"
      "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 2\n"
      "property list uchar int vertex_indices\n" +
          properties + "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 " + first + "\n3 0 2 3 " +
          second + "\n");
}

TEST(Ply, FacesKeepTheirOwnColours) {
  const Mesh mesh = load(square("property uchar red\nproperty uchar green\nproperty uchar blue\n",
                                "255 0 0", "0 0 255"))
                        .model.meshes.at(0);
  for (int k = 0; k < 3; ++k) {
    EXPECT_THAT(Rgb(mesh.colors.at(mesh.triangles.at(0)[k])), is_near({1, 0, 0}));
    EXPECT_THAT(Rgb(mesh.colors.at(mesh.triangles.at(1)[k])), is_near({0, 0, 1}));
  }
}

TEST(Ply, ChangedLettersNeverCrashTheImporter) {
  const std::string whole = *square("property list uchar float texcoord\nproperty int texnumber\n",
                                    "6 0 0 1 0 1 1 9", "0 -1")
                                 .bytes;
  EXPECT_TRUE(rc::check([&] {
    std::string text = whole;
    for (int i = 0; i < 2; ++i) {
      text[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, text.size()))] =
          *rc::gen::elementOf(std::string("0149- \ne"));
    }
    RC_ASSERT(!outcome(file("a.ply", text)).starts_with("crash"));
  }));
}

TEST(Ply, FacesKeepTheirOwnTexturesAndCoordinates) {
  const ModelDescription model =
      load(square("property list uchar float texcoord\nproperty int texnumber\n", "6 0 0 1 0 1 1 1",
                  "6 0.5 0.25 1 1 0 1 0"),
           {file("a.png", png({{1, 1, 1, 255}})), file("b c.png", png({{2, 2, 2, 255}}))})
          .model;
  const auto first_texel = [&](const Mesh& mesh) {
    return model.images.at(model.materials.at(mesh.material).base_color_texture.image).rgba.at(0);
  };
  EXPECT_EQ(first_texel(model.meshes.at(0)), 2);
  EXPECT_EQ(first_texel(model.meshes.at(1)), 1);
  EXPECT_EQ(model.meshes[0].uvs[0].at(0), Vec2(0, 1));
  EXPECT_EQ(model.meshes[1].uvs[0].at(0), Vec2(0.5, 0.75));
}

TEST(Ply, ReadsBigEndianDoublesOnAMapAndStrips) {
  std::string text =
      "ply\nformat binary_big_endian 1.0\nelement vertex 4\nproperty double x\nproperty double "
      "y\nproperty double z\nelement tristrips 1\nproperty list uchar char "
      "vertex_indices\nend_header\n";
  const WorldPoint at(512345.678, 5412345.678, 122);
  for (int i = 0; i < 12; ++i) {
    const std::string bytes = bytes_of<double>({at[i % 3] + (i / 3 >> i % 3 & 1)});
    text.append(bytes.rbegin(), bytes.rend());
  }
  const LoadedScene scene = load(file("a.ply", text + bytes_of<int8_t>({5, 0, 1, 2, 3, -1})));
  EXPECT_THAT(corners(scene).at(0), is_near(at));
  EXPECT_THAT(areas(scene), testing::Pointwise(testing::DoubleNear(1e-5), {0.5, 0.5}));
}

}  // namespace
}  // namespace splatlight::server
