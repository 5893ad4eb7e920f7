#include "importer/assimp/obj.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>
#include <vector>

#include "importer/assimp/parser.h"
#include "importer/text.h"

namespace splatlight::importer::assimp {
namespace {

void check_is_text(std::string_view name, std::string_view text) {
  if (text.substr(0, 16).find('\0') != std::string_view::npos) {
    fail("{} is binary or UTF-16: save it as UTF-8 text", name);
  }
}

/// OBJ has no end marker. But exporters end every line, and its faces come last and have three or
/// more corners of one form.
void check_ending(std::string_view file, Output& output) {
  std::string_view line = trim(file.substr(file.find_last_of("\r\n") + 1));
  if (line.empty() || line.starts_with('#')) return;
  const std::string_view keyword = take_word(line);
  bool is_cut = keyword == "v" || keyword == "vt" || keyword == "vn";
  if (keyword == "f") {
    std::vector<std::string_view> corners;
    while (!line.empty() && !line.starts_with('#')) corners.push_back(take_word(line));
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
  while (!line.empty()) {
    const char* start = line.data();
    std::string_view word;
    do {
      word = take_word(line);
    } while (!line.empty() && extension_of(without_quotes(word)) != ".mtl");
    names.push_back(without_quotes({start, word.end()}));
  }
  return names;
}

/// The -s and -o options of the line that names `texture`.
aiUVTransform uv_transform(std::string_view definition, std::string_view texture) {
  aiUVTransform transform;
  std::string_view line;
  while (!definition.empty() && !line.ends_with(texture)) line = take_line(definition);
  while (!line.empty()) {
    const std::string_view option = take_word(line);
    if (option != "-s" && option != "-o") continue;
    aiVector2D& value = option == "-s" ? transform.mScaling : transform.mTranslation;
    value.x = parse_number<float>(take_word(line)).value_or(value.x);
    value.y = parse_number<float>(take_word(line)).value_or(value.y);
  }
  return transform;
}

}  // namespace

ObjFile::ObjFile(std::string_view file, Files& files, Output& output) : file_(file) {
  check_is_text("the file", file);
  check_ending(file, output);
  std::set<std::string_view> libraries;
  std::set<std::string_view> materials;
  while (!file.empty()) {
    std::string_view line = take_line(file);
    if (line.starts_with('v') || line.starts_with('f')) continue;
    const std::string_view keyword = take_word(line);
    if (keyword == "usemtl") materials.insert(line);
    if (keyword == "curv" || keyword == "surf") output.warn("curves and surfaces are left out");
    if (keyword != "mtllib") continue;
    for (const std::string_view name : library_names(line)) libraries.insert(name);
  }
  bool lacks_a_library = false;
  for (const std::string_view name : libraries) {
    const File library = files.dispensable(name);
    if (library.bytes) {
      add_library(library);
    } else {
      lacks_a_library = true;
      output.warn(fmt::format("material file '{}' is missing, and is left out", library.name));
    }
  }
  outline_ = "mtllib all.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
  for (const std::string_view name : materials) {
    outline_ += fmt::format("usemtl {}\nf 1/1 2/1 3/1\n", name);
    if (!lacks_a_library && !definitions_.contains(name)) {
      output.warn(fmt::format("material '{}' is not defined", name));
    }
  }
}

void ObjFile::add_library(const File& library) {
  std::string_view text = without_byte_order_mark(*library.bytes);
  check_is_text(library.name, text);
  const std::string folder = std::filesystem::path(library.name).parent_path();
  std::string_view* definition = nullptr;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (line.starts_with("aniso")) continue;  // Assimp takes it for "a" and a number, and fails.
    libraries_.append(line).append("\n");
    if (take_word(line) == "newmtl") {
      definition = &(definitions_[line] = {folder, line}).text;
    } else if (definition != nullptr) {
      *definition = {definition->data(), text.data()};
    }
  }
}

std::unique_ptr<aiScene> ObjFile::read(std::string_view text) const {
  std::unique_ptr<aiScene> scene = parse(".obj", text, libraries_);
  for (aiMaterial* material : std::span(scene->mMaterials, scene->mNumMaterials)) {
    const auto found = definitions_.find(material->GetName().C_Str());
    if (found == definitions_.end()) continue;
    for (int type = 0; type <= AI_TEXTURE_TYPE_MAX; ++type) {
      aiString path;
      if (material->Get(AI_MATKEY_TEXTURE(type, 0), path) != aiReturn_SUCCESS) continue;
      const std::string_view name = trim(path.C_Str());
      const aiUVTransform transform = uv_transform(found->second.text, name);
      material->AddProperty(&transform, 1, AI_MATKEY_UVTRANSFORM(type, 0));
      const bool has_drive = name.find(':') != std::string_view::npos;
      path = (std::filesystem::path(has_drive ? "" : found->second.folder) / without_quotes(name))
                 .string();
      material->AddProperty(&path, AI_MATKEY_TEXTURE(type, 0));
    }
  }
  return scene;
}

}  // namespace splatlight::importer::assimp
