// The importer as a process: its caps, its end, and environment maps.
#include <sys/wait.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "core/base/control.h"
#include "importer.pb.h"
#include "server/loading/importer_process.h"
#include "tests/importer/support.h"

namespace splatlight::server {
namespace {

/// Puts a shell script in the importer's place while it lives.
class FakeImporter {
 public:
  explicit FakeImporter(const std::string& script) {
    std::ofstream(path_) << "#!/bin/sh\n" << script << "\n";
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
    setenv("SPLATLIGHT_IMPORTER", path_.c_str(), 1);
  }
  ~FakeImporter() {
    setenv("SPLATLIGHT_IMPORTER", real_.c_str(), 1);
    std::filesystem::remove(path_);
  }

 private:
  std::string real_ = std::getenv("SPLATLIGHT_IMPORTER");
  std::string path_ = testing::TempDir() + "fake-importer-" + std::to_string(getpid());
};

bool has_children() { return waitpid(-1, nullptr, WNOHANG) != -1; }

TEST(ImporterProcess, ACrashIsOneFailedLoad) {
  {
    const FakeImporter fake("kill -TERM $$");
    EXPECT_THAT(outcome(file("a.glb", std::string(1 << 22, 'x'))),
                is_refused_for("Terminated", "crash"));
  }
  EXPECT_EQ(outcome(Gltf().glb()), "loaded");
  EXPECT_FALSE(has_children());
}

TEST(ImporterProcess, NonsenseIsOneFailedLoad) {
  const FakeImporter fake("exec yes >&0");
  EXPECT_THAT(outcome(Gltf().glb()), is_refused_for("a.glb", "crash"));
  EXPECT_FALSE(has_children());
}

TEST(ImporterProcess, EndsAtTheTimeLimit) {
  const FakeImporter fake("exec sleep 1000");
  EXPECT_THAT(outcome(Gltf().glb(), {}, {.importer_time = std::chrono::seconds(1)}),
              is_refused_for("1 s", "limit"));
  EXPECT_FALSE(has_children());
}

TEST(ImporterProcess, EndsOnAStopRequest) {
  const FakeImporter fake("exec sleep 1000");
  std::stop_source source;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    source.request_stop();
  });
  EXPECT_THROW(load_scene(Gltf().glb(), {}, false, {.stop = source.get_token()}), Cancelled);
  EXPECT_FALSE(has_children());
}

TEST(ImporterProcess, EndsWithItsParent) {
  std::optional<ImporterProcess> process;
  std::thread([&] {
    process.emplace(std::chrono::seconds(60), std::stop_token());
    importer::Request request;
    request.set_memory_limit(1 << 30);
    request.add_files()->set_size(1 << 25);
    process->channel().write(request);
    // More than the socket holds, so the importer is running; less than it waits for.
    process->channel().write(std::vector<std::byte>(1 << 24));
  }).join();
  siginfo_t ending{};
  ASSERT_EQ(waitid(P_ALL, 0, &ending, WEXITED | WNOWAIT), 0);
  EXPECT_EQ(ending.si_status, SIGKILL);
}

TEST(ImporterProcess, HasAMemoryCap) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "there is no cap under a sanitizer";
#endif
  Gltf gltf;
  gltf.set("/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 15000000})");
  EXPECT_THAT(outcome(gltf.glb(), {}, {.importer_memory = 50 << 20}),
              is_refused_for("50 MiB", "limit"));
}

TEST(ImporterProcess, MemoryIsReservedFirstAndMayBeRefused) {
  size_t reserved = 0;
  load_scene(Gltf().glb(), {}, false, {.reserve = [&](size_t bytes) { reserved += bytes; }});
  EXPECT_GE(reserved, 3 * sizeof(Vec3) + sizeof(glm::uvec3) + sizeof(Instance));
  const auto refuse = [](size_t) { throw std::length_error("full"); };
  EXPECT_THROW(load_scene(Gltf().glb(), {}, false, {.reserve = refuse}), std::length_error);
  EXPECT_FALSE(has_children());
}

TEST(ImporterProcess, ItsEstimateFollowsTheFormatUpToItsCap) {
  const auto mebibytes = [](const std::string& name, const LoadLimits& limits = {}) {
    const std::string bytes(1 << 20, ' ');
    return estimate_importer_bytes({file(name, bytes), file("a.png", bytes)}, limits) >> 20;
  };
  EXPECT_EQ(mebibytes("a.glb"), 16 + 2 + 2);
  EXPECT_EQ(mebibytes("a.ply"), 16 + 6 + 2);
  EXPECT_EQ(mebibytes("A.OBJ"), 16 + 5 + 2);
  EXPECT_EQ(mebibytes("a.fbx", {.importer_memory = 21 << 20}), 21);
}

TEST(Environment, ReadsRadianceFilesTopRowFirst) {
  const std::string hdr =
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x40\x20\x83\x80\x80\x80\x80";
  const EnvironmentDescription map = load_environment(file("sky.HDR", hdr), {});
  EXPECT_EQ(glm::uvec2(map.width, map.height), glm::uvec2(1, 2));
  EXPECT_THAT(map.pixels,
              testing::ElementsAre(is_near({4, 2, 1}, 0.05), is_near({0.5, 0.5, 0.5}, 0.05)));
  EXPECT_THROW(load_environment(file("sky.hdr", hdr.substr(0, hdr.size() - 3)), {}), BadInput);
  EXPECT_THROW(load_environment(file("sky.hdr", hdr), {.limits = {.texture_pixels = 1}}),
               LimitExceeded);
}

/// Of one pixel for each of these powers of two.
EnvironmentDescription radiance(const std::string& header, const std::vector<int>& powers) {
  std::string text = "#?RADIANCE\n" + header + "\n";
  for (const int power : powers) text += "\x80\x80\x80" + std::string(1, char(129 + power));
  return load_environment(file("sky.hdr", text), {});
}

TEST(Environment, RadianceFilesAreTurnedUpright) {
  const std::map<std::string, std::vector<int>> orders = {
      {"-Y 2 +X 3", {0, 1, 2, 3, 4, 5}}, {"-Y 2 -X 3", {2, 1, 0, 5, 4, 3}},
      {"+Y 2 +X 3", {3, 4, 5, 0, 1, 2}}, {"+Y 2 -X 3", {5, 4, 3, 2, 1, 0}},
      {"+X 3 -Y 2", {0, 3, 1, 4, 2, 5}}, {"+X 3 +Y 2", {3, 0, 4, 1, 5, 2}},
      {"-X 3 -Y 2", {2, 5, 1, 4, 0, 3}}, {"-X 3 +Y 2", {5, 2, 4, 1, 3, 0}}};
  for (const auto& [size, stored] : orders) {
    const EnvironmentDescription map = radiance("\n" + size, stored);
    ASSERT_EQ(map.width, 3) << size;
    for (int i = 0; i < 6; ++i) EXPECT_NEAR(std::log2(map.pixels.at(i).g), i, 0.02) << size;
  }
}

TEST(Environment, RadianceHeadersChangeTheColours) {
  const auto pixel = [](const std::string& header) {
    return radiance(header + "\n\n-Y 1 +X 1", {0}).pixels.at(0);
  };
  EXPECT_THAT(pixel("EXPOSURE=2\nEXPOSURE= 2.0\n\tEXPOSURE=9\nCOLORCORR=1 0.5 0.25"),
              is_near({0.25, 0.5, 1}, 0.01));
  EXPECT_THAT(pixel("EXPOSURE=0\nPRIMARIES=0 0 0 0 0 0 0 0"), is_near({1, 1, 1}, 0.01));
  EXPECT_THAT(pixel("FORMAT=32-bit_rle_xyze"), is_near({1.205, 0.948, 0.909}, 0.01));
}

}  // namespace
}  // namespace splatlight::server
