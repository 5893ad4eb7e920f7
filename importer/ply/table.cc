#include "importer/ply/table.h"

#include <algorithm>
#include <map>
#include <utility>

#include "importer/bytes.h"

namespace splatlight::importer::ply {
namespace {

template <class Number>
constexpr Type kType{sizeof(Number), std::is_integral_v<Number>,
                     [](std::string_view bytes) { return double(number_at<Number>(bytes, 0)); }};

Type type_named(const std::string& name) {
  static const std::map<std::string, Type> types = {
      {"char", kType<int8_t>},     {"int8", kType<int8_t>},     {"uchar", kType<uint8_t>},
      {"uint8", kType<uint8_t>},   {"short", kType<int16_t>},   {"int16", kType<int16_t>},
      {"ushort", kType<uint16_t>}, {"uint16", kType<uint16_t>}, {"int", kType<int32_t>},
      {"int32", kType<int32_t>},   {"uint", kType<uint32_t>},   {"uint32", kType<uint32_t>},
      {"int64", kType<int64_t>},   {"uint64", kType<uint64_t>}, {"float", kType<float>},
      {"float32", kType<float>},   {"double", kType<double>},   {"float64", kType<double>}};
  if (!types.contains(name)) fail("PLY has no type '{}'", name);
  return types.at(name);
}

Property parse_property(std::string_view line) {
  Property property;
  std::string type = take_keyword(line);
  if (type == "list") {
    property.length_type = type_named(take_keyword(line));
    type = take_keyword(line);
  }
  property.type = type_named(type);
  property.name = take_keyword(line);
  return property;
}

/// `take(type)` gives the next number, or nothing if there is none.
bool fill(const Element& element, Row& row, auto take) {
  for (size_t i = 0; i < row.size(); ++i) {
    const Property& property = element.properties[i];
    const std::optional<double> length =
        property.length_type.bytes == 0 ? 1 : take(property.length_type);
    if (!(length >= 0)) return false;
    for (row[i].clear(); row[i].size() < *length;) {
      const std::optional<double> number = take(property.type);
      if (!number) return false;
      row[i].push_back(*number);
    }
  }
  return !row.empty();
}

}  // namespace

int Element::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view wanted : names) {
    const auto found = std::ranges::find(properties, wanted, &Property::name);
    if (found != properties.end()) return found - properties.begin();
  }
  return -1;
}

Tables::Tables(std::string_view file) : rest_(file) {
  if (fold_case(take_line(rest_).substr(0, 4)) != "ply") fail("not a PLY file");
  while (true) {
    std::string_view line = take_line(rest_);
    if (line.empty()) fail("the file is truncated: its header has no end");
    const std::string keyword = take_keyword(line);
    if (keyword == "end_header") break;
    if (keyword == "format") format_ = take_keyword(line);
    if (keyword == "comment" && take_keyword(line) == "texturefile")
      texture_files.push_back(without_quotes(line));
    if (keyword == "property" && !elements.empty())
      elements.back().properties.push_back(parse_property(line));
    if (keyword == "element") {
      Element& element = elements.emplace_back(Element{take_keyword(line)});
      const auto count = parse_number<uint64_t>(take_word(line));
      if (!count) fail("the element '{}' has no count", element.name);
      element.count = *count;
    }
  }
  if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian") {
    fail("PLY has no format '{}'", format_);
  }
}

void Tables::read(const Element& element, const std::function<void(const Row&)>& take) {
  const bool is_text = format_ == "ascii";
  const bool is_big_endian = format_ == "binary_big_endian";
  std::string_view line;
  const auto take_text = [&](Type) -> std::optional<double> {
    if (line.empty()) return std::nullopt;
    return parse_real(take_word(line));
  };
  const auto take_binary = [&](Type type) -> std::optional<double> {
    if (rest_.size() < type.bytes) return std::nullopt;
    const std::string_view bytes =
        std::exchange(rest_, rest_.substr(type.bytes)).substr(0, type.bytes);
    return is_big_endian ? type.read(std::string(bytes.rbegin(), bytes.rend())) : type.read(bytes);
  };
  Row row(element.properties.size());
  for (uint64_t i = 0; i < element.count; ++i) {
    try {
      if (is_text) line = take_line(rest_);
      if (!(is_text ? fill(element, row, take_text) : fill(element, row, take_binary))) {
        fail("the file is truncated or damaged");
      }
      take(row);
    } catch (const BadInput& error) {
      fail("{} at {} {} of {}", error.what(), element.name, i + 1, element.count);
    }
  }
}

}  // namespace splatlight::importer::ply
