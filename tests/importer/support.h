// Makes small files, and loads them through the real importer.
#pragma once

#include <gmock/gmock.h>

#include <glm/gtc/type_precision.hpp>
#include <string>
#include <vector>

#include "server/errors.h"
#include "server/loading/load.h"

namespace splatlight::server {

InputFile file(std::string name, std::string bytes);

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A PNG that is one row of pixels.
std::string png(const std::vector<glm::u8vec4>& pixels);

/// One triangle, in accessor 0 of mesh 0 of node 0, until it is changed.
class Gltf {
 public:
  Gltf();

  /// Sets the value at a JSON pointer; "/-" appends to an array.
  Gltf& set(const std::string& pointer, const std::string& json);
  /// These return the new entry's index, as JSON.
  std::string add_view(const std::string& bytes);
  std::string add_accessor(const std::string& bytes, int component_type, const std::string& type,
                           size_t count);
  std::string add_floats(const std::vector<float>& numbers, int width);

  [[nodiscard]] std::string text() const { return json_; }
  [[nodiscard]] InputFile glb() const;

 private:
  std::string json_;
  std::string binary_;
  int views_ = 0;
  int accessors_ = 0;
};

inline const std::string kPrimitive = "/meshes/0/primitives/0";

LoadedScene load(const InputFile& main, const std::vector<InputFile>& assets = {},
                 const LoadLimits& limits = {});

/// The exception's kind and message, such as "bad: a.glb: ...", or "loaded".
std::string outcome(const InputFile& main, const std::vector<InputFile>& assets = {},
                    const LoadLimits& limits = {});
std::vector<std::string> missing_names(const InputFile& main, const std::vector<InputFile>& assets,
                                       bool allow_missing_textures = false);

/// The corners of all triangles, in the world.
std::vector<WorldPoint> corners(const LoadedScene& scene);

/// Of the triangles seen from +Z: negative for those that face away.
std::vector<double> areas(const LoadedScene& scene);

inline auto is_near(WorldPoint expected, double tolerance = 1e-4) {
  return testing::Truly([=](WorldPoint point) { return distance(point, expected) <= tolerance; });
}

inline auto is_the_triangle() {
  return testing::ElementsAre(is_near({0, 0, 0}), is_near({1, 0, 0}), is_near({0, 1, 0}));
}

inline auto is_refused_for(const std::string& cause, const std::string& kind = "bad") {
  return testing::AllOf(testing::StartsWith(kind), testing::HasSubstr(cause));
}

inline auto has_warning(const std::string& part) {
  return testing::Field(&LoadedScene::warnings, testing::Contains(testing::HasSubstr(part)));
}

}  // namespace splatlight::server
