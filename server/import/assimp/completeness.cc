#include "server/import/assimp/completeness.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "server/import/text.h"

namespace splatlight::importer::assimp {
namespace {

struct Property {
  size_t length_bytes;  ///< Of a list's length; 0 for a single number.
  size_t bytes;
};

struct Element {
  uint64_t count;
  std::vector<Property> properties{};
};

size_t size_of(std::string_view type) {
  static const std::map<std::string_view, size_t> sizes = {
      {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
      {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  if (!sizes.contains(type)) fail("PLY has no type '{}'", type);
  return sizes.at(type);
}

/// Moves `body` past one entry of `element`; false if it ends first.
bool skip_binary(const Element& element, bool big_endian, std::string_view& body) {
  for (const Property& property : element.properties) {
    if (body.size() < property.length_bytes) return false;
    uint64_t length = property.length_bytes == 0 ? 1 : 0;
    for (size_t i = 0; i < property.length_bytes; ++i) {
      length =
          length << 8 | static_cast<uint8_t>(body[big_endian ? i : property.length_bytes - 1 - i]);
    }
    body.remove_prefix(property.length_bytes);
    if (length > body.size() / property.bytes) return false;
    body.remove_prefix(length * property.bytes);
  }
  return true;
}

bool skip_text(const Element& element, std::string_view& body) {
  std::string_view line = take_line(body);
  for (const Property& property : element.properties) {
    const uint64_t length =
        property.length_bytes == 0 ? 1 : to_number<uint64_t>(take_word(line)).value_or(1);
    for (uint64_t i = 0; i < length; ++i) {
      if (take_word(line).empty()) return false;
    }
  }
  return true;
}

}  // namespace

void check_ply_complete(std::string_view file) {
  if (take_line(file) != "ply") fail("not a PLY file");
  std::string_view format;
  std::vector<Element> elements;
  for (std::string_view line; (line = take_line(file)) != "end_header";) {
    if (line.empty()) fail("the file is truncated: its header has no end");
    const std::string_view keyword = take_word(line);
    const std::string_view name = take_word(line);
    if (keyword == "format") format = name;
    if (keyword == "element") elements.push_back({to_number<uint64_t>(line).value_or(UINT64_MAX)});
    if (keyword == "property" && !elements.empty()) {
      const size_t length_bytes = name == "list" ? size_of(take_word(line)) : 0;
      elements.back().properties.push_back(
          {length_bytes, size_of(name == "list" ? take_word(line) : name)});
    }
  }
  for (const Element& element : elements) {
    for (uint64_t i = 0; i < element.count; ++i) {
      if (element.properties.empty() ||
          !(format == "ascii" ? skip_text(element, file)
                              : skip_binary(element, format == "binary_big_endian", file))) {
        fail("the file is truncated or damaged: it has {} of an element's {} entries", i,
             element.count);
      }
    }
  }
}

void check_stl_complete(std::string_view file) {
  constexpr size_t kHeaderBytes = 84;
  constexpr size_t kTriangleBytes = 50;
  uint32_t triangles = 0;
  if (file.size() >= kHeaderBytes) std::memcpy(&triangles, &file[kHeaderBytes - 4], 4);
  if (file.size() == kHeaderBytes + triangles * kTriangleBytes) return;
  if (file.find('\0') != std::string_view::npos) {
    fail("the file is truncated or damaged: it has {} bytes for {} triangles", file.size(),
         triangles);
  }
  const size_t end = file.rfind("endsolid");
  if (end == std::string_view::npos || file.find("endfacet", end) != std::string_view::npos) {
    fail("the file is truncated, or is not STL: it does not end in 'endsolid'");
  }
}

}  // namespace splatlight::importer::assimp
