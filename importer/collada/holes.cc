// Polygons with holes, as SketchUp writes walls with windows.
#include <utility>

#include "importer/collada/document.h"
#include "importer/meshes/triangulate.h"
#include "importer/text.h"

namespace splatlight::importer::collada {
namespace {

std::vector<glm::dvec3> read_positions(pugi::xml_node mesh) {
  const pugi::xml_node input =
      mesh.child("vertices").find_child_by_attribute("input", "semantic", "POSITION");
  const std::string url = input.attribute("source").value();
  const pugi::xml_node source =
      mesh.find_child_by_attribute("source", "id", &url[url.starts_with('#')]);
  std::vector<double> numbers;
  for (std::string_view text = source.child_value("float_array"); !text.empty();) {
    numbers.push_back(parse_real(take_word(text)));
  }
  const pugi::xml_node accessor = source.child("technique_common").child("accessor");
  const size_t stride = std::max(accessor.attribute("stride").as_uint(), 3U);
  std::vector<glm::dvec3> positions;
  for (size_t i = accessor.attribute("offset").as_uint(); i + 2 < numbers.size(); i += stride) {
    positions.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
  }
  return positions;
}

/// Replaces a <ph> with a <p> for each triangle. A corner is `stride` indices, of which the one at
/// `offset` is its position's.
void cut(pugi::xml_node polygon, const std::vector<glm::dvec3>& positions, size_t stride,
         size_t offset) {
  std::vector<std::string> corners;
  std::vector<glm::dvec3> points;
  const auto add_ring = [&](std::string_view text) {
    while (!text.empty()) {
      std::string& corner = corners.emplace_back();
      for (size_t i = 0; i < stride; ++i) {
        const std::string_view word = take_word(text);
        if (word.empty()) fail("a polygon with holes ends within a corner");
        corner.append(word).append(" ");
        if (i != offset) continue;
        const size_t index = parse_number<size_t>(word).value_or(SIZE_MAX);
        if (index >= positions.size()) fail("the vertex index {} is out of range", word);
        points.push_back(positions[index]);
      }
    }
  };
  add_ring(polygon.child_value("p"));
  std::vector<uint32_t> hole_starts;
  for (const pugi::xml_node hole : polygon.children("h")) {
    hole_starts.push_back(points.size());
    add_ring(hole.child_value());
  }
  std::vector<glm::uvec3> triangles;
  triangulate(points, hole_starts, triangles);
  for (const glm::uvec3 t : triangles) {
    const std::string text(trim(corners[t.x] + corners[t.y] + corners[t.z]));
    polygon.parent().insert_child_before("p", polygon).text() = text.c_str();
  }
  polygon.parent().remove_child(polygon);
}

void cut_all(pugi::xml_node polygons, const std::vector<glm::dvec3>& positions) {
  size_t stride = 1;
  for (const pugi::xml_node input : polygons.children("input")) {
    stride = std::max(stride, size_t{1} + input.attribute("offset").as_uint());
  }
  const pugi::xml_node vertex = polygons.find_child_by_attribute("input", "semantic", "VERTEX");
  for (pugi::xml_node next = polygons.child("ph"); next;) {
    cut(std::exchange(next, next.next_sibling("ph")), positions, stride,
        vertex.attribute("offset").as_uint());
  }
  const auto all = polygons.children("p");
  polygons.attribute("count") = std::distance(all.begin(), all.end());
}

}  // namespace

void cut_polygons_with_holes(pugi::xml_node root) {
  for (const pugi::xpath_node& mesh :
       root.select_nodes("library_geometries/geometry/mesh[polygons/ph]")) {
    const std::vector<glm::dvec3> positions = read_positions(mesh.node());
    for (const pugi::xml_node polygons : mesh.node().children("polygons"))
      cut_all(polygons, positions);
  }
}

}  // namespace splatlight::importer::collada
