// What OBJ, PLY and STL have in common: lists of values, and polygons that index them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "importer/phong/material.h"

namespace splatlight::importer {

inline constexpr uint32_t kAbsent = ~0U;

/// Indices into the lists of `Polygons`. They may run ahead of what the lists hold so far.
struct Corner {
  uint32_t position = 0;
  uint32_t uv = kAbsent;
  uint32_t normal = kAbsent;
  uint32_t face_color = kAbsent;

  bool operator==(const Corner&) const = default;
};

class Polygons {
 public:
  std::vector<WorldPoint> positions;
  std::vector<Vec2> uvs;
  std::vector<Vec3> normals;
  /// Of the first positions. Here and on faces, colours are sRGB, up to 1 or all up to 255.
  std::vector<std::optional<Rgb>> vertex_colors;

  /// Says what the following polygons belong to. `object` is any number that tells objects apart.
  void begin_part(size_t object, std::string_view name, uint32_t material);
  /// Returns its index.
  uint32_t add_face_color(Rgb color);
  void add(std::span<const Corner> polygon);

  /// Sends the meshes, and the materials' images. Throws BadInput.
  void send(PhongMaterials& materials, Output& output) &&;

 private:
  /// The polygons of one object and material.
  struct Part {
    std::string name;
    std::vector<Corner> vertices{};
    std::vector<uint32_t> indices{};
    std::vector<uint32_t> sizes{};
  };

  [[nodiscard]] Mesh make_mesh(Part part, WorldPoint origin, Output& output) const;

  std::map<std::pair<size_t, uint32_t>, Part> parts_;
  std::vector<Rgb> face_colors_;
  Part* part_ = nullptr;
  /// For each position, the vertex that last used it: most repeats are found without a search.
  std::vector<uint32_t> recent_;
  bool has_lines_ = false;
};

}  // namespace splatlight::importer
