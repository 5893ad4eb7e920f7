// The sample models in $SPLATLIGHT_SHARED/formats, against that folder's expected.tsv.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

namespace fs = std::filesystem;

class SharedFormats : public testing::Test {
 protected:
  void SetUp() override {
    const char* shared = std::getenv("SPLATLIGHT_SHARED");
    if (shared != nullptr) folder_ = fs::path(shared) / "formats";
    if (!fs::exists(folder_)) GTEST_SKIP() << "SPLATLIGHT_SHARED names no folder of sample models";
  }

  fs::path folder_;
};

InputFile read(const fs::path& folder, const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(folder / name, std::ios::binary).rdbuf();
  return file(name, bytes.str());
}

LoadedScene load_with_assets(const fs::path& path) {
  const InputFile main = read(path.parent_path(), path.filename());
  std::vector<InputFile> assets;
  try {
    return load(main);
  } catch (const MissingAssets& missing) {
    for (const std::string& name : missing.names) assets.push_back(read(path.parent_path(), name));
  }
  return load(main, assets);
}

TEST_F(SharedFormats, ModelsHaveTheExpectedTrianglesAndBounds) {
  std::ifstream table(folder_ / "expected.tsv");
  std::string name;
  std::getline(table, name);
  int models = 0;
  for (std::string row; std::getline(table, name, '\t') && std::getline(table, row); ++models) {
    SCOPED_TRACE(name);
    std::ranges::replace(row, ',', ' ');
    std::istringstream numbers(row);
    size_t triangles = 0;
    WorldBox expected;
    numbers >> triangles >> expected.min.x >> expected.min.y >> expected.min.z >> expected.max.x >>
        expected.max.y >> expected.max.z;
    const std::vector<WorldPoint> points = corners(load_with_assets(folder_ / name));
    EXPECT_EQ(points.size(), 3 * triangles);
    if (!numbers) continue;
    WorldBox bounds;
    for (const WorldPoint point : points) bounds.add(point);
    const double tolerance = 1e-4 * length(expected.size());
    EXPECT_THAT(bounds.min, is_near(expected.min, tolerance));
    EXPECT_THAT(bounds.max, is_near(expected.max, tolerance));
  }
  EXPECT_GT(models, 0);
}

TEST_F(SharedFormats, EnvironmentsAreBrighterAboveTheHorizon) {
  for (const auto& entry : fs::directory_iterator(folder_ / "env")) {
    const fs::path& path = entry.path();
    const EnvironmentDescription map = load_environment(read(folder_ / "env", path.filename()), {});
    ASSERT_EQ(map.width, 2 * map.height) << path;
    std::array<double, 2> halves{};
    for (size_t i = 0; i < map.pixels.size(); ++i)
      halves[2 * i / map.pixels.size()] += map.pixels[i].g;
    EXPECT_GT(halves[0], halves[1]) << path;
  }
}

}  // namespace
}  // namespace splatlight::server
