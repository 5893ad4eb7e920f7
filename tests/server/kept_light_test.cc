// Kept light as a product of a job: shared, counted, and made again unnoticed.
#include "tests/server/harness/harness.h"

namespace splatlight::harness {
namespace {

constexpr int kFrames = 60;

v1::Camera view(int frame) { return camera_at(0.6 * frame / kFrames - 0.3, 0, 0.2); }

std::string submit_walk(const RawClient& client) {
  const v1::Scene scene = room();
  EXPECT_TRUE(client.upload(scene.SerializeAsString()).ok());
  v1::CreateJobRequest request = job_request(scene);
  for (int frame = 0; frame < kFrames; ++frame) *request.add_views() = view(frame);
  return client.create(request)->job().id();
}

v1::RenderRequest default_render(const std::string& job, int frame) {
  v1::RenderRequest request = small_render(job);
  request.clear_samples();
  request.clear_no_denoise();
  *request.mutable_camera() = view(frame);
  return request;
}

bool gathered(const Frame& frame) {
  return std::ranges::any_of(frame.progress,
                             [](const v1::Progress& it) { return it.stage() == "keep"; });
}

class KeptLight : public testing::Test, protected Running {
  void SetUp() override {
    if (!client.status()->denoiser()) GTEST_SKIP() << "this build has no denoiser";
  }
};

TEST_F(KeptLight, IsGatheredOnceCountedAndShared) {
  const std::string job = submit_walk(client);
  const uint64_t splats = client.simplify(job)->report().bytes();
  const uint64_t before = client.get(job)->job().bytes();
  ASSERT_GT(before, splats);
  const auto first = client.render(default_render(job, 20));
  EXPECT_GT(first->summary.key_views(), 0);
  EXPECT_TRUE(gathered(first.value));
  EXPECT_GT(client.get(job)->job().bytes(), before + size_t{48} * 32 * 16);

  const uint64_t misses = client.status()->cache_misses();
  const auto again = RawClient(server.address()).render(default_render(job, 20));
  EXPECT_EQ(again->digest(), first->digest());
  EXPECT_EQ(client.status()->cache_misses(), misses);
}

TEST_F(KeptLight, GivesTheSameFrameInAnyOrderAtOnceAndAfterItIsDropped) {
  const std::string job = submit_walk(client);
  const auto digest = [&](int i) { return client.render(default_render(job, 10 * i))->digest(); };
  const std::vector<std::string> at_once = in_parallel(6, digest);
  ASSERT_TRUE(client.remove(job).ok());
  ASSERT_EQ(submit_walk(client), job);
  for (int i = 5; i >= 0; --i) EXPECT_EQ(digest(i), at_once[size_t(i)]);
}

TEST_F(KeptLight, IsEvictedUnnoticed) {
  const Running small({"--memory-limit", "64MiB"});
  const std::string job = submit_walk(small.client);
  const std::string first = small.client.render(default_render(job, 20))->digest();
  v1::RenderRequest other = default_render(job, 20);
  other.set_quality(v1::QUALITY_DRAFT);
  other.set_width(96);
  other.set_height(64);
  while (small.client.status()->evictions() < 8 && other.seed() < 400) {
    other.set_seed(other.seed() + 1);
    ASSERT_TRUE(small.client.render(other).status.ok());
  }
  const auto again = small.client.render(default_render(job, 20));
  EXPECT_TRUE(gathered(again.value));
  EXPECT_EQ(again->digest(), first);
}

TEST_F(KeptLight, IsNotUsedForALonePictureOrACountOfSamples) {
  EXPECT_EQ(client.render(default_render(client.submit(room()), 20))->summary.key_views(), 0);
  v1::RenderRequest counted = default_render(submit_walk(client), 20);
  counted.set_samples(4);
  EXPECT_EQ(client.render(counted)->summary.key_views(), 0);
}

}  // namespace
}  // namespace splatlight::harness
