#include "importer/meshes/polygons.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "importer/meshes/triangulate.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace {

/// A point among the vertices, if they are far from 0: floats cannot hold the metres of a map to
/// better than a half. It is the median, which stray vertices do not move.
WorldPoint origin_for(const std::vector<WorldPoint>& positions) {
  constexpr size_t kSamples = 1000;
  constexpr double kNear = 100;
  WorldPoint origin(0);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> samples;
    for (size_t i = 0; i < positions.size(); i += 1 + positions.size() / kSamples) {
      if (std::isfinite(positions[i][axis])) samples.push_back(positions[i][axis]);
    }
    if (samples.empty()) continue;
    const auto median = samples.begin() + std::ssize(samples) / 2;
    std::ranges::nth_element(samples, median);
    if (std::abs(*median) > kNear) origin[axis] = std::round(*median);
  }
  return origin;
}

void scale_to_one(auto& colors) {
  constexpr float kBrightest = 2;  // Colours up to 1 sometimes overshoot.
  const auto is_byte = [](std::optional<Rgb> color) {
    return color && max_of(*color) > kBrightest;
  };
  if (std::ranges::none_of(colors, is_byte)) return;
  for (auto& color : colors) {
    if (const std::optional<Rgb> given = color) color = *given / 255.F;
  }
}

/// `find(corner)` of each vertex, with `fallback` where it finds nothing; empty if it never does.
template <class Value>
std::vector<Value> gather(const std::vector<Corner>& vertices, Value fallback, auto find) {
  std::vector<Value> values;
  for (size_t i = 0; i < vertices.size(); ++i) {
    if (const auto value = find(vertices[i])) {
      values.resize(vertices.size(), fallback);
      values[i] = *value;
    }
  }
  return values;
}

}  // namespace

void Polygons::begin_part(size_t object, std::string_view name, uint32_t material) {
  part_ = &parts_.try_emplace({object, material}, Part{std::string(name)}).first->second;
}

uint32_t Polygons::add_face_color(Rgb color) {
  if (face_colors_.empty() || face_colors_.back() != color) face_colors_.push_back(color);
  return face_colors_.size() - 1;
}

void Polygons::add(std::span<const Corner> polygon) {
  has_lines_ |= polygon.size() < 3;
  if (polygon.size() < 3) return;
  recent_.resize(positions.size(), kAbsent);
  std::vector<Corner>& vertices = part_->vertices;
  for (const Corner& corner : polygon) {
    uint32_t unseen = kAbsent;
    uint32_t& index = corner.position < recent_.size() ? recent_[corner.position] : unseen;
    if (index >= vertices.size() || vertices[index] != corner) {
      index = vertices.size();
      vertices.push_back(corner);
    }
    part_->indices.push_back(index);
  }
  part_->sizes.push_back(polygon.size());
}

Mesh Polygons::make_mesh(Part part, WorldPoint origin, Output& output) const {
  Mesh mesh;
  mesh.positions.reserve(part.vertices.size());
  for (const Corner& corner : part.vertices) {
    if (corner.position >= positions.size()) {
      fail("the vertex index {} is out of range, counted from 0: there are {} vertices",
           corner.position, positions.size());
    }
    mesh.positions.emplace_back(positions[corner.position] - origin);
  }
  bool lacks_values = false;
  const auto entry = [&]<class T>(const std::vector<T>& list, uint32_t index) {
    lacks_values |= index != kAbsent && index >= list.size();
    return index < list.size() ? std::optional(list[index]) : std::nullopt;
  };
  mesh.uvs[0] = gather(part.vertices, Vec2(0), [&](Corner c) { return entry(uvs, c.uv); });
  mesh.normals = gather(part.vertices, Vec3(0), [&](Corner c) { return entry(normals, c.normal); });
  mesh.colors = gather(part.vertices, Vec4(1), [&](Corner c) {
    std::optional<Rgb> color = entry(face_colors_, c.face_color);
    if (!color && c.position < vertex_colors.size()) color = vertex_colors[c.position];
    return color ? std::optional(Vec4(*color, 1)) : std::nullopt;
  });
  if (lacks_values) {
    output.warn("faces name texture coordinates or normals that the file lacks, and do without");
  }
  mesh.triangles.reserve(part.indices.size() - 2 * part.sizes.size());
  const uint32_t* next = part.indices.data();
  for (const uint32_t size : part.sizes) {
    triangulate(mesh.positions, {std::exchange(next, next + size), size}, mesh.triangles);
  }
  return mesh;
}

void Polygons::send(PhongMaterials& materials, Output& output) && {
  std::erase_if(parts_, [](const auto& entry) { return entry.second.sizes.empty(); });
  if (parts_.empty()) fail("it has no triangles; points and lines cannot be rendered");
  if (has_lines_) output.warn("points and lines are left out");
  scale_to_one(vertex_colors);
  scale_to_one(face_colors_);
  const WorldPoint origin = origin_for(positions);
  output.add_images_during(materials.images(), [&] {
    uint32_t objects = 0;
    std::optional<size_t> last_object;
    for (auto& [key, part] : parts_) {
      if (std::exchange(last_object, key.first) != key.first) ++objects;
      const std::string name = part.name;
      Mesh mesh = make_mesh(std::move(part), origin, output);
      const uint32_t index = materials.add_mesh(std::move(mesh), name, key.second);
      output.add_instance(index, glm::translate(glm::dmat4(1), origin), objects);
    }
  });
}

}  // namespace splatlight::importer
