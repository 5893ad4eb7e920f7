#include "importer/gltf/document.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "importer/bytes.h"

namespace splatlight::importer::gltf {
namespace {

using nlohmann::json;

/// Copying and printing JSON recurse.
constexpr int kMaxNesting = 64;

struct Chunks {
  std::string_view json;
  std::string_view binary{};
};

constexpr auto word_at = number_at<uint32_t>;

Chunks split(std::string_view file) {
  if (!file.starts_with("glTF")) return {file};
  if (word_at(file, 4) != 2) fail("glTF version {} is not supported", word_at(file, 4));
  const size_t size = word_at(file, 8);
  if (size > file.size()) fail("the file is truncated: {} of {} bytes", file.size(), size);
  Chunks chunks;
  for (size_t offset = 12; offset + 8 <= size;) {
    const size_t length = word_at(file, offset);
    if (length > size - offset - 8) fail("a chunk runs past the end of the file");
    const std::string_view type = file.substr(offset + 4, 4);
    if (type == "JSON") chunks.json = file.substr(offset + 8, length);
    if (type.starts_with("BIN")) chunks.binary = file.substr(offset + 8, length);
    offset += 8 + length;
  }
  return chunks;
}

std::string percent_decoded(std::string_view uri) {
  std::string name;
  for (size_t i = 0; i < uri.size(); ++i) {
    if (uri[i] == '%' && i + 2 < uri.size() && absl::ascii_isxdigit(uri[i + 1]) &&
        absl::ascii_isxdigit(uri[i + 2])) {
      name += absl::HexStringToBytes({&uri[i + 1], 2});
      i += 2;
    } else {
      name += uri[i];
    }
  }
  return name;
}

void check_nesting(const json& value, int depth) {
  if (!value.is_structured()) return;
  if (depth > kMaxNesting) {
    throw LimitExceeded(fmt::format("JSON is nested more than {} deep", kMaxNesting));
  }
  for (const json& child : value) check_nesting(child, depth + 1);
}

/// tinygltf takes an index or size that it cannot read, even 1.0, for one that is absent.
void check_integers(json& value, const std::string& key) {
  static const std::set<std::string_view> indices = {
      "attributes",    "buffer",   "bufferView", "camera", "children",
      "componentType", "index",    "indices",    "input",  "inverseBindMatrices",
      "joints",        "material", "mesh",       "mode",   "node",
      "nodes",         "output",   "sampler",    "scene",  "skin",
      "source",        "targets",  "texCoord"};
  if (key == "extras" || key == "extensions" || key == "asset") return;
  if (value.is_structured()) {
    const bool inherits_key = value.is_array() || key == "attributes" || key == "targets";
    for (auto& child : value.items())
      check_integers(child.value(), inherits_key ? key : child.key());
    return;
  }
  const bool is_size = key == "count" || key.starts_with("byte");
  if ((!is_size && !indices.contains(key)) || value.is_null()) return;
  const double number = value.is_number() ? value.get<double>() : NAN;
  if (number != std::floor(number) || number < (is_size ? 0 : INT_MIN) ||
      number > (is_size ? 0x1p53 : INT_MAX)) {
    fail("'{}' cannot be {}", key, value.dump());
  }
  value = is_size ? json(static_cast<uint64_t>(number)) : json(static_cast<int>(number));
}

/// tinygltf ignores a transform that it cannot read. JavaScript writes NaN as null.
void check_transforms(const json& nodes, Output& output) {
  static const std::map<std::string, size_t> sizes = {
      {"translation", 3}, {"rotation", 4}, {"scale", 3}, {"matrix", 16}};
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const auto& [key, size] : sizes) {
      const auto value = nodes.at(i).find(key);
      if (value == nodes[i].end()) continue;
      if (value->empty()) {
        output.warn(fmt::format("the {} of node {} is {}, and is left out", key, i, value->dump()));
      } else if (!value->is_array() || value->size() != size ||
                 !std::all_of(value->begin(), value->end(), std::mem_fn(&json::is_number))) {
        fail("the {} of node {} must be {} numbers, not {}", key, i, size,
             printable(value->dump(), 200));
      }
    }
  }
}

/// The same happens to colours and to the transforms of textures.
void warn_of_nulls(const json& value, const std::string& path, Output& output) {
  if (!value.is_structured() || path.ends_with("/extras")) return;
  if (value.is_array() && std::find(value.begin(), value.end(), nullptr) != value.end()) {
    return output.warn(fmt::format("{} holds a null, and is left out", path));
  }
  for (const auto& child : value.items()) {
    warn_of_nulls(child.value(), path + "/" + child.key().substr(0, 40), output);
  }
}

/// Moves out of the JSON what tinygltf must not see.
void take_sources(json& root, std::string_view binary, Files& files, Document& document) {
  for (const json& buffer : root["buffers"]) {
    const std::string uri = buffer.value("uri", "");
    const bool is_fallback =
        buffer.value("/extensions/EXT_meshopt_compression/fallback"_json_pointer, false);
    document.buffers.push_back(uri.empty() || is_fallback
                                   ? File{"", document.buffers.empty() ? binary : ""}
                                   : document.resolve(uri, files, &Files::essential));
  }
  for (const json& image : root["images"]) {
    document.images.push_back({image.value("name", std::to_string(document.images.size())),
                               image.value("uri", ""), image.value("bufferView", -1)});
  }
  root.erase("buffers");
  root.erase("images");

  document.no_view = static_cast<int>(root["bufferViews"].size());
  root["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 1}});
  for (json& accessor : root["accessors"]) {
    const int view = accessor.value("bufferView", -1);
    if (view >= document.no_view) fail("buffer view {} does not exist", view);
    accessor.emplace("bufferView", document.no_view);
  }
}

}  // namespace

File Document::resolve(const std::string& uri, Files& files,
                       File (Files::*find)(std::string_view)) {
  if (!uri.starts_with("data:")) return (files.*find)(percent_decoded(uri));
  const size_t start = uri.find(',') + 1;
  if (!absl::Base64Unescape({uri.data() + start, uri.size() - start}, &decoded.emplace_back())) {
    fail("a data URI is not valid base64");
  }
  return {"", decoded.back()};
}

Document parse(std::string_view file, Files& files, Output& output) {
  const Chunks chunks = split(file);
  Document document;
  std::string text;
  try {
    json root = json::parse(chunks.json);
    check_nesting(root, 1);
    const std::string version = root.at("asset").at("version");
    if (!version.starts_with("2")) fail("glTF version {} is not supported", version);
    check_integers(root, "");
    check_transforms(root["nodes"], output);
    for (const char* part : {"materials", "extensions"}) warn_of_nulls(root[part], part, output);
    take_sources(root, chunks.binary, files, document);
    text = root.dump();
  } catch (const json::exception& error) {
    const std::string_view what = error.what();
    fail("not valid glTF:{}", what.substr(what.find(']') + 1));
  }
  std::string errors;
  std::string warnings;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document.model, &errors, &warnings, text.data(),
                                                std::min<size_t>(text.size(), UINT_MAX), "")) {
    fail("not valid glTF: {}", errors);
  }
  document.model.bufferViews.pop_back();
  return document;
}

}  // namespace splatlight::importer::gltf
