#include "importer/assimp/ply.h"

#include <absl/strings/match.h>

#include <map>
#include <vector>

#include "importer/text.h"

namespace splatlight::importer::assimp {
namespace {

struct Property {
  size_t length_bytes;  ///< Of a list's length; 0 for a single number.
  size_t bytes;
};

struct Element {
  std::string_view name;
  uint64_t count;
  std::vector<Property> properties{};

  [[nodiscard]] bool is_wanted() const {
    return name == "vertex" || name == "face" || name == "tristrips";
  }
};

struct Header {
  std::string_view format;
  std::vector<Element> elements;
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

bool has_all_numbers(const Element& element, std::string_view line) {
  for (const Property& property : element.properties) {
    const auto length = property.length_bytes == 0 ? 1 : parse_number<uint64_t>(take_word(line));
    if (!length) return false;
    for (uint64_t i = 0; i < *length; ++i) {
      if (take_word(line).empty()) return false;
    }
  }
  return true;
}

Header copy_header(std::string_view& file, std::string& tidy) {
  if (!absl::EqualsIgnoreCase(std::string(take_line(file)), "ply")) fail("not a PLY file");
  tidy = "ply\n";
  Header header;
  for (std::string_view line; (line = take_line(file)) != "end_header";) {
    if (line.empty()) fail("the file is truncated: its header has no end");
    std::string_view rest = line;
    const std::string_view keyword = take_word(rest);
    const std::string_view name = take_word(rest);
    bool is_wanted = keyword == "comment" && name == "TextureFile";
    if (keyword == "format") {
      header.format = name;
      is_wanted = true;
    } else if (keyword == "element") {
      const uint64_t count = parse_number<uint64_t>(rest).value_or(UINT64_MAX);
      is_wanted = header.elements.emplace_back(Element{name, count}).is_wanted();
    } else if (keyword == "property" && !header.elements.empty()) {
      const size_t length_bytes = name == "list" ? size_of(take_word(rest)) : 0;
      header.elements.back().properties.push_back(
          {length_bytes, size_of(name == "list" ? take_word(rest) : name)});
      is_wanted = header.elements.back().is_wanted();
    }
    if (is_wanted) tidy.append(line).append("\n");
  }
  tidy += "end_header\r\n";
  return header;
}

}  // namespace

std::string tidy_ply(std::string_view file) {
  std::string tidy;
  const Header header = copy_header(file, tidy);
  tidy.reserve(tidy.size() + file.size() + 1);
  const bool is_text = header.format == "ascii";
  const bool big_endian = header.format == "binary_big_endian";
  for (const Element& element : header.elements) {
    for (uint64_t i = 0; i < element.count; ++i) {
      std::string_view entry = is_text ? take_line(file) : file;
      if (element.properties.empty() ||
          !(is_text ? has_all_numbers(element, entry) : skip_binary(element, big_endian, file))) {
        fail("the file is truncated or damaged at {} {} of {}", element.name, i + 1, element.count);
      }
      if (!is_text) entry.remove_suffix(file.size());
      if (element.is_wanted()) tidy.append(entry).append(is_text ? "\n" : "");
    }
  }
  return tidy;
}

}  // namespace splatlight::importer::assimp
