// STL, binary or text. Its normals are those of its faces, when they are right at all.
#include <utility>

#include "importer/bytes.h"
#include "importer/formats.h"
#include "importer/meshes/polygons.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace {

constexpr size_t kHeaderBytes = 84;
constexpr size_t kTriangleBytes = 50;

/// The 16 bits after a triangle. Materialise, which puts "COLOR=" into the header, clears the top
/// one for a colour and starts with red; the others set it and start with blue.
std::optional<Rgb> facet_color(uint16_t bits, bool is_materialise) {
  if (bits == 0 || (bits >> 15 == 0) != is_materialise) return std::nullopt;
  const Rgb color = Rgb(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.F;
  return is_materialise ? color : Rgb(color.b, color.g, color.r);
}

/// Makes a polygon of the positions from `first` on.
void add_facet(uint32_t first, uint32_t color, Polygons& polygons, std::vector<Corner>& corners) {
  corners.clear();
  for (uint32_t i = first; i < polygons.positions.size(); ++i) {
    corners.push_back({.position = i, .face_color = color});
  }
  polygons.add(corners);
}

void read_binary(std::string_view file, Polygons& polygons) {
  const std::string_view header = file.substr(0, kHeaderBytes);
  const size_t mark = header.find("COLOR=");
  const bool is_materialise = mark < kHeaderBytes - 13;
  const auto byte = [&](size_t i) { return uint8_t(header[mark + 6 + i]) / 255.F; };
  polygons.face_colors = {is_materialise ? Rgb(byte(0), byte(1), byte(2)) : Rgb(0.8F)};
  const auto color_at = [&](size_t at) {
    return facet_color(number_at<uint16_t>(file, at + kTriangleBytes - 2), is_materialise);
  };
  bool has_colors = false;
  for (size_t at = kHeaderBytes; at < file.size(); at += kTriangleBytes)
    has_colors |= color_at(at).has_value();

  polygons.positions.reserve(file.size() / kTriangleBytes * 3);
  std::vector<Corner> corners;
  for (size_t at = kHeaderBytes; at < file.size(); at += kTriangleBytes) {
    for (int k = 1; k <= 3; ++k)
      polygons.positions.emplace_back(number_at<Vec3>(file, at + k * sizeof(Vec3)));
    uint32_t color = has_colors ? 0 : kAbsent;
    if (const std::optional<Rgb> own = color_at(at)) {
      color = polygons.face_colors.size();
      polygons.face_colors.push_back(*own);
    }
    add_facet(polygons.positions.size() - 3, color, polygons, corners);
  }
}

void read_text(std::string_view file, uint32_t material, Polygons& polygons) {
  std::vector<Corner> corners;
  size_t solids = 0;
  uint32_t first = 0;
  std::string_view line;
  naming_lines("", file, line, [&] {
    for (std::string_view rest = file; !rest.empty();) {
      for (line = take_line(rest); !line.empty();) {
        const std::string keyword = take_keyword(line);
        if (keyword == "solid" || keyword == "endsolid") {
          polygons.begin_part(++solids, "", material);
          if (line.find("endfacet") == line.npos) break;  // The name may be any words.
        }
        if (keyword == "vertex") {
          WorldPoint& position = polygons.positions.emplace_back();
          for (int k = 0; k < 3; ++k) position[k] = parse_real(take_word(line));
        } else if (keyword == "endfacet") {
          add_facet(std::exchange(first, polygons.positions.size()), kAbsent, polygons, corners);
        }
      }
    }
  });
}

bool ends_with_endsolid(std::string_view file) {
  constexpr size_t kLongestEnding = 4096;
  const std::string ending =
      fold_case(file.substr(file.size() - std::min(file.size(), kLongestEnding)));
  const size_t end = ending.rfind("endsolid");
  return end != ending.npos && ending.find("endfacet", end) == ending.npos;
}

}  // namespace

void read_stl(const File& main, Files& files, Output& output) {
  const std::string_view file = *main.bytes;
  PhongMaterials materials(files, output);
  const uint32_t material = materials.add({});
  Polygons polygons;
  polygons.begin_part(0, "", material);
  const uint32_t triangles =
      file.size() < kHeaderBytes ? 0 : number_at<uint32_t>(file, kHeaderBytes - 4);
  const size_t binary_size = kHeaderBytes + triangles * kTriangleBytes;
  const bool is_text = file.find('\0') == file.npos;
  // Some exporters pad the file.
  if (file.size() == binary_size ||
      (!is_text && file.size() > binary_size && file.size() < binary_size + kTriangleBytes)) {
    read_binary(file.substr(0, binary_size), polygons);
  } else if (!is_text) {
    if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF"))
      fail("the file is UTF-16: save it as UTF-8 text");
    fail("the file is truncated or damaged: it has {} bytes for {} triangles", file.size(),
         triangles);
  } else if (ends_with_endsolid(file)) {
    read_text(without_byte_order_mark(file), material, polygons);
  } else {
    fail("the file is truncated, or is not STL: it does not end in 'endsolid'");
  }
  std::move(polygons).send(materials, output);
}

}  // namespace splatlight::importer
