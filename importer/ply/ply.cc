// PLY meshes, with the properties that scanners and MeshLab write.
#include <algorithm>

#include "importer/formats.h"
#include "importer/meshes/polygons.h"
#include "importer/ply/table.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace ply {
namespace {

/// Properties that make a vector together.
template <int N>
struct Columns {
  std::array<int, N> places;

  explicit operator bool() const { return std::ranges::count(places, -1) == 0; }
  glm::vec<N, double> operator()(const Row& row) const {
    glm::vec<N, double> vector;
    for (int i = 0; i < N; ++i) vector[i] = row[places[i]].empty() ? 0 : row[places[i]][0];
    return vector;
  }
};

struct ColorColumns : Columns<3> {
  double white = 1;

  explicit ColorColumns(const Element& element)
      : Columns{{element.find({"red", "r", "diffuse_red"}),
                 element.find({"green", "g", "diffuse_green"}),
                 element.find({"blue", "b", "diffuse_blue"})}} {
    if (!*this) return;
    const Type type = element.properties[places[0]].type;
    if (type.is_whole) white = type.bytes == 2 ? 65535 : 255;
  }
  [[nodiscard]] Rgb color(const Row& row) const { return (*this)(row) / white; }
};

uint32_t to_index(double number) {
  const bool fits = number >= 0 && number < kAbsent;
  if (!fits) fail("the vertex index {} is out of range", number);
  return uint32_t(number);
}

class MeshReader {
 public:
  MeshReader(std::string_view file, Files& files, Output& output)
      : tables_(file), materials_(files, output), files_(files), output_(output) {}

  void read() && {
    const auto vertices = std::ranges::find(tables_.elements, "vertex", &Element::name);
    if (vertices == tables_.elements.end()) fail("it has no element 'vertex'");
    const Element& v = *vertices;
    normal_ = {v.find({"nx", "normal_x"}), v.find({"ny", "normal_y"}), v.find({"nz", "normal_z"})};
    uv_ = {v.find({"s", "u", "texture_u", "texture_s", "tx"}),
           v.find({"t", "v", "texture_v", "texture_t", "ty"})};
    for (const Element& element : tables_.elements) {
      if (&element == &v) {
        read_vertices(element);
      } else if (element.name == "face" || element.name == "tristrips") {
        read_faces(element);
      } else {
        tables_.read(element, [](const Row&) {});
      }
    }
    files_.check_complete();
    std::move(polygons_).send(materials_, output_);
  }

 private:
  void read_vertices(const Element& element) {
    const Columns<3> position{element.find({"x"}), element.find({"y"}), element.find({"z"})};
    if (!position) fail("its vertices lack x, y or z");
    const ColorColumns color(element);
    tables_.read(element, [&](const Row& row) {
      polygons_.positions.push_back(position(row));
      if (normal_) polygons_.normals.emplace_back(normal_(row));
      if (uv_) polygons_.uvs.emplace_back(uv_(row));
      if (color) polygons_.vertex_colors.emplace_back(color.color(row));
    });
  }

  void read_faces(const Element& element) {
    const int indices = element.find({"vertex_indices", "vertex_index"});
    if (indices == -1 && element.count > 0) fail("its faces lack 'vertex_indices'");
    const int uvs = element.find({"texcoord", "texcoords"});
    const Columns<1> texture{element.find({"texnumber"})};
    const ColorColumns color(element);
    // MeshLab writes both kinds of colour, and leaves plain the kind that is not in use.
    const auto& painted = polygons_.vertex_colors;
    const bool has_colors =
        color && std::ranges::adjacent_find(painted, std::not_equal_to()) == painted.end();
    const bool is_strip = element.name == "tristrips";
    tables_.read(element, [&](const Row& row) {
      const bool has_uvs = uvs != -1 && row[uvs].size() == 2 * row[indices].size();
      use_texture(!has_uvs && !uv_ ? -1 : texture ? texture(row).x : 0);
      const uint32_t face_color = has_colors ? polygons_.add_face_color(color.color(row)) : kAbsent;
      corners_.clear();
      for (size_t i = 0; i < row[indices].size(); ++i) {
        if (is_strip && row[indices][i] == -1) {
          add_strip();
          continue;
        }
        const uint32_t index = to_index(row[indices][i]);
        Corner& corner = corners_.emplace_back(
            Corner{index, uv_ ? index : kAbsent, normal_ ? index : kAbsent, face_color});
        if (!has_uvs) continue;
        corner.uv = polygons_.uvs.size();
        polygons_.uvs.emplace_back(row[uvs][2 * i], row[uvs][2 * i + 1]);
      }
      is_strip ? add_strip() : polygons_.add(corners_);
    });
  }

  void add_strip() {
    for (size_t i = 0; i + 2 < corners_.size(); ++i) {
      polygons_.add(std::array{corners_[i + i % 2], corners_[i + 1 - i % 2], corners_[i + 2]});
    }
    corners_.clear();
  }

  /// Of the header's texture files; any other number means none.
  void use_texture(double number) {
    const int index = number >= 0 && number < tables_.texture_files.size() ? int(number) : -1;
    if (std::exchange(texture_, index) == index) return;
    const auto [entry, is_new] = material_indices_.try_emplace(index);
    if (is_new) {
      PhongMaterial material;
      if (index != -1) material.color_map = Map{std::string(tables_.texture_files[index])};
      entry->second = materials_.add(material);
    }
    polygons_.begin_part(0, "", entry->second);
  }

  Tables tables_;
  PhongMaterials materials_;
  Files& files_;
  Output& output_;
  Polygons polygons_;
  Columns<3> normal_{};
  Columns<2> uv_{};
  std::optional<int> texture_;
  std::map<int, uint32_t> material_indices_;
  std::vector<Corner> corners_;
};

}  // namespace
}  // namespace ply

void read_ply(const File& main, Files& files, Output& output) {
  ply::MeshReader(as_text("the header", *main.bytes), files, output).read();
}

}  // namespace splatlight::importer
