// Wavefront OBJ. Libraries for it skip or zero what they cannot parse, which shifts or flattens a
// model without a word.
#include <algorithm>
#include <map>
#include <set>

#include "importer/formats.h"
#include "importer/meshes/polygons.h"
#include "importer/obj/mtl.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace obj {
namespace {

using MaterialIndices = std::map<std::string_view, uint32_t, std::less<>>;

/// OBJ has no end marker. But exporters end every line, and its faces come last and have three or
/// more corners of one form.
void check_ending(std::string_view file, Output& output) {
  std::string_view line = trim(file.substr(file.find_last_of("\r\n") + 1));
  if (line.empty() || line.starts_with('#')) return;
  const std::string keyword = take_keyword(line);
  bool is_cut = keyword == "v" || keyword == "vt" || keyword == "vn";
  if (keyword == "f") {
    std::vector<std::string_view> corners;
    for (line = numbers_of(line); !line.empty();) corners.push_back(take_word(line));
    const auto slashes = [](std::string_view corner) { return std::ranges::count(corner, '/'); };
    is_cut = corners.size() < 3 || slashes(corners.back()) < slashes(corners.front()) ||
             (corners.back().ends_with('/') && !corners.front().ends_with('/'));
  }
  if (is_cut) fail("the file is truncated: it ends within a '{}' line", keyword);
  output.warn("the file's last line has no line break, so it may be truncated");
}

/// A `mtllib` line may list several libraries, whose names may have spaces.
std::vector<std::string_view> library_names(std::string_view line) {
  std::vector<std::string_view> names;
  for (line = file_names_of(line); !line.empty();) {
    const char* start = line.data();
    std::string_view word;
    do {
      word = take_word(line);
    } while (!line.empty() && extension_of(without_quotes(word)) != ".mtl");
    names.push_back(without_quotes({start, word.end()}));
  }
  return names;
}

/// A quick pass, so that missing files are reported before the slow one. The name "" is that of
/// faces without a material.
MaterialIndices add_materials(std::string_view file, Files& files, PhongMaterials& materials,
                              Output& output) {
  std::set<std::string_view> libraries;
  MaterialIndices indices;
  while (!file.empty()) {
    std::string_view line = take_line(file);
    if (line.starts_with('v') || line.starts_with('f')) continue;
    const std::string keyword = take_keyword(line);
    if (keyword == "usemtl" && !line.empty()) indices[line];
    if (keyword != "mtllib") continue;
    for (const std::string_view name : library_names(line)) libraries.insert(name);
  }
  MaterialLibrary definitions;
  bool lacks_a_library = false;
  for (const std::string_view name : libraries) {
    const File library = files.dispensable(name);
    if (library.bytes) {
      definitions.add(library);
    } else {
      lacks_a_library = true;
      output.warn(fmt::format("material file '{}' is missing, and is left out", library.name));
    }
  }
  PhongMaterial matte;
  matte.specular = Rgb(0);
  for (auto& [name, index] : indices) {
    const std::optional<PhongMaterial> material = definitions.read(name, output);
    if (!material && !lacks_a_library)
      output.warn(fmt::format("material '{}' is not defined", name));
    index = materials.add(material.value_or(matte));
  }
  indices[""] = materials.add(matte);
  return indices;
}

class GeometryReader {
 public:
  GeometryReader(const MaterialIndices& materials, Output& output)
      : materials_(materials), output_(output), material_(materials.at("")) {
    polygons_.begin_part(object_, name_, material_);
  }

  Polygons read(std::string_view file) && {
    std::string_view place;
    naming_lines("", file, place, [&] {
      for (std::string_view rest = file; !rest.empty();) {
        std::string_view line = place = take_line(rest);
        const std::string keyword = take_keyword(line);
        if (!read_numbers(keyword, line, rest)) read_name(keyword, line);
      }
    });
    return std::move(polygons_);
  }

 private:
  /// False for other statements. A backslash at the line's end continues it into `rest`.
  bool read_numbers(std::string_view keyword, std::string_view line, std::string_view& rest) {
    if (keyword != "v" && keyword != "vt" && keyword != "vn" && keyword != "f") return false;
    words_.clear();
    for (bool goes_on = true; goes_on;) {
      line = numbers_of(line);
      goes_on = line.ends_with('\\');
      for (line = trim(line.substr(0, line.size() - goes_on)); !line.empty();)
        words_.push_back(take_word(line));
      if (goes_on) line = take_line(rest);
    }
    if (keyword == "v") add_position();
    if (keyword == "vt") polygons_.uvs.emplace_back(number(0), words_.size() > 1 ? number(1) : 0);
    if (keyword == "vn") polygons_.normals.emplace_back(triple(0));
    if (keyword == "f") add_face();
    return true;
  }

  void read_name(std::string_view keyword, std::string_view name) {
    if (keyword == "l" || keyword == "p") return output_.warn("points and lines are left out");
    if (keyword == "curv" || keyword == "surf")
      return output_.warn("curves and surfaces are left out");
    if (keyword == "usemtl") {
      material_ = materials_.at(name);
    } else if (keyword == "o") {
      object_ = named_objects_.try_emplace(name_ = name, ++objects_).first->second;
    } else if (keyword == "g" && name != group_) {
      name_ = group_ = name;
      object_ = ++objects_;
    } else {
      return;
    }
    polygons_.begin_part(object_, name_, material_);
  }

  [[nodiscard]] double number(size_t i) const {
    return parse_real(i < words_.size() ? words_[i] : "");
  }
  [[nodiscard]] glm::dvec3 triple(size_t i) const {
    return {number(i), number(i + 1), number(i + 2)};
  }

  /// A weight may follow, or a colour.
  void add_position() {
    const double weight = words_.size() == 4 ? number(3) : 1;
    polygons_.positions.push_back(triple(0) / (weight != 0 ? weight : 1));
    if (words_.size() < 6) return;
    polygons_.vertex_colors.resize(polygons_.positions.size());
    polygons_.vertex_colors.back() = Rgb(triple(3));
  }

  void add_face() {
    corners_.clear();
    for (const std::string_view word : words_) {
      std::string_view rest = word;
      const auto take_index = [&](size_t count) {
        const std::string_view digits = rest.substr(0, rest.find('/'));
        rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
        const std::optional<int> index = digits.empty() ? 0 : parse_number<int>(digits);
        if (!index) fail("'{}' is not a corner like 1/2/3", printable(word, 40));
        const int64_t from_zero = *index < 0 ? int64_t(count) + *index : *index - 1;
        return from_zero < 0 ? kAbsent : uint32_t(from_zero);
      };
      corners_.push_back({take_index(polygons_.positions.size()), take_index(polygons_.uvs.size()),
                          take_index(polygons_.normals.size())});
      if (corners_.back().position == kAbsent)
        fail("the vertex index of '{}' is out of range", word);
    }
    polygons_.add(corners_);
  }

  const MaterialIndices& materials_;
  Output& output_;
  Polygons polygons_;
  uint32_t material_;
  size_t objects_ = 0;
  size_t object_ = 0;
  std::string_view name_;
  std::string_view group_;
  std::map<std::string_view, size_t> named_objects_;
  // Of the current statement.
  std::vector<std::string_view> words_;
  std::vector<Corner> corners_;
};

}  // namespace
}  // namespace obj

void read_obj(const File& main, Files& files, Output& output) {
  const std::string_view file = as_text("the file", *main.bytes);
  obj::check_ending(file, output);
  PhongMaterials materials(files, output);
  const obj::MaterialIndices indices = obj::add_materials(file, files, materials, output);
  files.check_complete();
  obj::GeometryReader(indices, output).read(file).send(materials, output);
}

}  // namespace splatlight::importer
