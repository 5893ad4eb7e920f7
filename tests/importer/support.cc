#include "tests/importer/support.h"

#include <stb/stb_image_write.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

namespace splatlight::server {
namespace {

using nlohmann::json;

[[maybe_unused]] const int kImporterIsNamed = setenv("SPLATLIGHT_IMPORTER", IMPORTER, 0);

}  // namespace

InputFile file(std::string name, std::string bytes) {
  return {std::move(name), std::make_shared<const std::string>(std::move(bytes))};
}

std::string png(const std::vector<glm::u8vec4>& pixels) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
  };
  stbi_write_png_to_func(append, &bytes, static_cast<int>(pixels.size()), 1, 4, pixels.data(), 0);
  return bytes;
}

Gltf::Gltf()
    : json_(R"({"asset": {"version": "2.0"}, "buffers": [{}], "bufferViews": [], "accessors": [],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "nodes": [{"mesh": 0}]})") {
  add_floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
}

Gltf& Gltf::set(const std::string& pointer, const std::string& value) {
  json root = json::parse(json_);
  root[json::json_pointer(pointer)] = json::parse(value);
  json_ = root.dump(1);
  return *this;
}

std::string Gltf::add_view(const std::string& bytes) {
  const json view = {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
  binary_ += bytes + std::string(-bytes.size() % 4, '\0');
  set("/bufferViews/-", view.dump()).set("/buffers/0/byteLength", std::to_string(binary_.size()));
  return std::to_string(views_++);
}

std::string Gltf::add_accessor(const std::string& bytes, int component_type,
                               const std::string& type, size_t count) {
  const json accessor = {{"bufferView", json::parse(add_view(bytes))},
                         {"componentType", component_type},
                         {"type", type},
                         {"count", count}};
  set("/accessors/-", accessor.dump());
  return std::to_string(accessors_++);
}

std::string Gltf::add_floats(const std::vector<float>& numbers, int width) {
  const std::string type = width == 1    ? "SCALAR"
                           : width == 16 ? "MAT4"
                                         : "VEC" + std::to_string(width);
  return add_accessor(bytes_of(numbers), 5126, type, numbers.size() / width);
}

InputFile Gltf::glb() const {
  const auto word = [](size_t n) { return bytes_of<uint32_t>({static_cast<uint32_t>(n)}); };
  const std::string text = json_ + std::string(-json_.size() % 4, ' ');
  const std::string chunks =
      word(text.size()) + "JSON" + text + word(binary_.size()) + "BIN" + '\0' + binary_;
  return file("a.glb", "glTF" + word(2) + word(12 + chunks.size()) + chunks);
}

LoadedScene load(const InputFile& main, const std::vector<InputFile>& assets,
                 const LoadLimits& limits) {
  return load_scene(main, assets, false, {.limits = limits});
}

std::string outcome(const InputFile& main, const std::vector<InputFile>& assets,
                    const LoadLimits& limits) {
  try {
    load(main, assets, limits);
    return "loaded";
  } catch (const BadInput& error) {
    const std::string what = error.what();
    return (what.find("importer crashed") != std::string::npos ? "crash: " : "bad: ") + what;
  } catch (const LimitExceeded& error) {
    return std::string("limit: ") + error.what();
  } catch (const MissingAssets& error) {
    return error.what();
  }
}

std::vector<std::string> missing_names(const InputFile& main, const std::vector<InputFile>& assets,
                                       bool allow_missing_textures) {
  try {
    load_scene(main, assets, allow_missing_textures, {});
    return {};
  } catch (const MissingAssets& error) {
    return error.names;
  }
}

std::vector<WorldPoint> corners(const LoadedScene& scene) {
  std::vector<WorldPoint> points;
  for (const Instance& instance : scene.model.instances) {
    const Mesh& mesh = scene.model.meshes.at(instance.mesh);
    for (const glm::uvec3 triangle : mesh.triangles) {
      for (int k = 0; k < 3; ++k) {
        points.emplace_back(instance.transform * glm::dvec4(mesh.positions.at(triangle[k]), 1));
      }
    }
  }
  return points;
}

std::vector<double> areas(const LoadedScene& scene) {
  const std::vector<WorldPoint> p = corners(scene);
  std::vector<double> all;
  for (size_t i = 0; i < p.size(); i += 3)
    all.push_back(cross(p[i + 1] - p[i], p[i + 2] - p[i]).z / 2);
  return all;
}

}  // namespace splatlight::server
