#include "importer/obj/mtl.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <filesystem>

#include "importer/images/primaries.h"
#include "importer/text.h"

namespace splatlight::importer::obj {
namespace {

/// The `illum` statement.
enum Illumination : uint8_t {
  kReflective = 3,
  kMirror = 5,
  kRefractive = 6,
  kFresnelRefractive = 7
};

/// Where the first word that starts with '#' does, after `from`.
size_t find_comment(std::string_view line, size_t from = 0) {
  for (size_t i = from + 1; i < line.size(); ++i) {
    if (line[i] == '#' && (line[i - 1] == ' ' || line[i - 1] == '\t')) return i;
  }
  return line.npos;
}

std::string_view before_comment(std::string_view name) {
  return trim(name.substr(0, find_comment(name)));
}

/// A line like `map_Kd -s 2 2 my wood.png`, whose options may also follow the name.
struct MapStatement {
  std::string_view name;
  std::map<std::string, std::vector<std::string_view>> options;

  explicit MapStatement(std::string_view line) {
    // How many values each option takes at most. After the first, they are numbers.
    static const std::map<std::string, size_t> known = {
        {"-blendu", 1}, {"-blendv", 1},     {"-bm", 1},      {"-boost", 1}, {"-cc", 1},
        {"-clamp", 1},  {"-colorspace", 1}, {"-imfchan", 1}, {"-mm", 2},    {"-o", 3},
        {"-s", 3},      {"-t", 3},          {"-texres", 1},  {"-type", 1}};
    for (line = file_names_of(line); !line.empty();) {
      const char* start = line.data();
      const std::string word = take_keyword(line);
      const auto option = known.find(word);
      if (option == known.end()) {
        name = trim({name.empty() ? start : name.data(), line.data()});
        continue;
      }
      std::vector<std::string_view>& values = options[word] = {take_word(line)};
      for (std::string_view rest = line; values.size() < option->second; line = rest) {
        const std::string_view value = take_word(rest);
        if (value.empty() || value.find_first_not_of("+-.,0123456789eE") != value.npos) break;
        values.push_back(value);
      }
    }
  }

  /// What the option leaves out stays as in `values`.
  [[nodiscard]] Vec2 numbers(const std::string& option, Vec2 values) const {
    const auto found = options.find(option);
    for (size_t i = 0; found != options.end() && i < std::min<size_t>(found->second.size(), 2);
         ++i) {
      values[i] = parse_real(found->second[i]);
    }
    return values;
  }
};

/// The statements of one material, by keyword in lower case. Only those asked for are parsed.
class Statements {
 public:
  using Keywords = std::initializer_list<const char*>;

  Statements(const File& library, std::string_view text, std::string_view& place)
      : folder_(std::filesystem::path(library.name).parent_path()), place_(place) {
    while (!text.empty()) {
      std::string_view line = take_line(text);
      const std::string keyword = take_keyword(line);
      if (!line.empty()) lines_[keyword] = line;
    }
  }

  /// Of the first keyword that there is; empty if none.
  [[nodiscard]] std::string_view line(Keywords keywords) const {
    for (const char* keyword : keywords) {
      if (const auto found = lines_.find(keyword); found != lines_.end())
        return place_ = found->second;
    }
    return {};
  }

  [[nodiscard]] std::optional<float> number(const char* keyword) const {
    std::string_view rest = numbers_of(line({keyword}));
    if (rest.starts_with("-halo")) take_word(rest);
    return rest.empty() ? std::nullopt : std::optional<float>(parse_real(take_word(rest)));
  }

  /// One number is a grey.
  [[nodiscard]] Rgb color(const char* keyword, Rgb fallback, Output& output) const {
    std::string_view rest = numbers_of(line({keyword}));
    const bool is_xyz = rest.starts_with("xyz");
    if (is_xyz) take_word(rest);
    if (rest.starts_with("spectral")) output.warn("spectral colours are left out");
    if (rest.starts_with("spectral") || rest.empty()) return fallback;
    Rgb color(parse_real(take_word(rest)));
    for (int i = 1; i < 3 && !rest.empty(); ++i) color[i] = parse_real(take_word(rest));
    return is_xyz ? max(to_rgb(kXyz) * color, 0.F) : color;
  }

  [[nodiscard]] std::optional<Map> map(Keywords keywords) const {
    MapStatement statement(line(keywords));
    const std::string_view name = without_quotes(statement.name);
    if (name.empty()) return std::nullopt;
    const bool has_drive = name.find(':') != name.npos;
    Map map{has_drive ? std::filesystem::path(name) : folder_ / name};
    map.set_transform(statement.numbers("-s", Vec2(1)), statement.numbers("-o", Vec2(0)));
    if (const auto& clamp = statement.options["-clamp"];
        !clamp.empty() && fold_case(clamp[0]) == "on") {
      map.texture.set_wrap_u(v1::Texture::WRAP_CLAMP);
      map.texture.set_wrap_v(v1::Texture::WRAP_CLAMP);
    }
    return map;
  }

 private:
  std::filesystem::path folder_;
  std::string_view& place_;  ///< The line last asked for, for errors.
  std::map<std::string, std::string_view> lines_;
};

void read_maps(const Statements& statements, bool is_from_max, PhongMaterial& material,
               Output& output) {
  material.color_map = statements.map({"map_kd"});
  material.opacity_map = statements.map({"map_d"});
  material.roughness_map = statements.map({"map_pr", "map_ns"});
  material.metallic_map = statements.map({"map_pm"});
  material.emission_map = statements.map({"map_ke", "map_emissive"});
  material.specular_map = statements.map({"map_ks"});
  const Statements::Keywords bumps = {"norm", "map_kn", "map_bump", "bump"};
  material.normal_map = statements.map(bumps);
  material.normal_scale = MapStatement(statements.line(bumps)).numbers("-bm", Vec2(1)).x;
  // Blender keeps metalness here. A picture of the surroundings has a type, except from 3ds Max.
  const Statements::Keywords reflections = {"map_refl", "refl"};
  const MapStatement reflection(statements.line(reflections));
  const bool is_picture =
      !reflection.name.empty() && (is_from_max || reflection.options.contains("-type"));
  if (!is_picture && !material.metallic_map) material.metallic_map = statements.map(reflections);
  if (is_picture || !statements.line({"disp", "map_disp"}).empty()) {
    output.warn("displacement and reflection maps are left out");
  }
}

/// `first_line` of the library is where exporters name themselves.
PhongMaterial convert(const Statements& statements, std::string_view first_line, Output& output) {
  PhongMaterial material;
  read_maps(statements, first_line.starts_with("# 3ds Max"), material, output);
  const std::optional<float> roughness = statements.number("pr");
  const std::optional<float> metallic = statements.number("pm");
  material.diffuse = statements.color("kd", material.diffuse, output);
  material.specular = statements.color("ks", Rgb(roughness ? 0.5F : 0), output);
  material.emission = statements.color("ke", Rgb(0), output);
  material.roughness =
      roughness.value_or(1 - std::sqrt(saturate(statements.number("ns").value_or(0) / 1000)));
  material.opacity = statements.number("d").value_or(1 - statements.number("tr").value_or(0));

  long illumination = std::lround(statements.number("illum").value_or(0));
  // Blender writes no glass, and means metal that is partly transparent.
  const bool is_blended = material.opacity < 1 || material.opacity_map;
  if (illumination == kRefractive &&
      (metallic > 0.F || (is_blended && first_line.starts_with("# Blender")))) {
    illumination = kReflective;
  }
  if (illumination == kRefractive || illumination == kFresnelRefractive) {
    material.glass_ior = statements.number("ni").value_or(0);
  }
  material.metallic = metallic.value_or(0);
  if (!metallic && (illumination == kReflective || illumination == kMirror)) {
    const bool is_mirror = max_of(material.diffuse) < 0.1F && max_of(material.specular) > 0.5F;
    if (is_mirror) material.diffuse = material.specular;
    material.metallic = is_mirror ? 1 : mean_of(statements.color("ka", Rgb(0), output));
  }
  return material;
}

}  // namespace

std::string_view numbers_of(std::string_view line) {
  size_t end = line.find('#');
  // Microsoft's NaN is 1.#QNAN.
  while (end != line.npos && line.substr(0, end).ends_with("1.")) end = line.find('#', end + 1);
  return end == line.npos ? line : trim(line.substr(0, end));
}

std::string_view file_names_of(std::string_view line) {
  const size_t dot = std::ranges::adjacent_find(
                         line, [](char a, char b) { return a == '.' && absl::ascii_isalpha(b); }) -
                     line.begin();
  return trim(line.substr(0, find_comment(line, dot)));
}

void MaterialLibrary::add(const File& library) {
  std::string_view* definition = nullptr;
  for (std::string_view text = as_text(library.name, *library.bytes); !text.empty();) {
    std::string_view line = take_line(text);
    if (take_keyword(line) == "newmtl") {
      definition = &(definitions_[line] = {library, text.substr(0, 0)}).text;
      names_without_comments_.emplace(before_comment(line), line);
    } else if (definition != nullptr) {
      *definition = {definition->data(), text.data()};
    }
  }
}

std::optional<PhongMaterial> MaterialLibrary::read(std::string_view name, Output& output) const {
  // 3ds Max has names like "Material #25", so a '#' starts a comment only if that finds more.
  if (!definitions_.contains(name)) {
    const auto found = names_without_comments_.find(before_comment(name));
    if (found == names_without_comments_.end()) return std::nullopt;
    name = found->second;
  }
  const Definition& definition = definitions_.at(name);
  const File& library = definition.library;
  std::string_view place = definition.text;
  std::string_view start = without_byte_order_mark(*library.bytes).substr(0, 100);
  PhongMaterial material;
  naming_lines(library.name + ", ", *library.bytes, place, [&] {
    material = convert(Statements(library, definition.text, place), take_line(start), output);
  });
  material.name = name;
  return material;
}

}  // namespace splatlight::importer::obj
