#include <random>

#include "tests/server/harness/harness.h"

namespace splatlight::harness {
namespace {

TEST(Render, BuildsSplatsOnceAndNeverInExactMode) {
  const auto [server, client] = Running();
  const std::string job = client.submit(room());
  const auto exact = client.render(small_render(job, v1::MODE_EXACT));
  EXPECT_EQ(exact->start.coverage(), v1::COVERAGE_UNSPECIFIED);
  EXPECT_FALSE(client.get(job)->job().has_splats());

  const auto first = client.render(small_render(job));
  const auto second = client.render(small_render(job));
  EXPECT_FALSE(first->start.cached());
  EXPECT_TRUE(second->start.cached());
  EXPECT_FALSE(first->progress.empty());
  EXPECT_EQ(first->summary.samples(), 2);
  EXPECT_EQ(first->start.exposure(), exact->start.exposure());
  EXPECT_EQ(first->start.camera().name(), "inside");
  EXPECT_FALSE(first->start.server().instruction_set().empty());
  EXPECT_THAT(first->red(), testing::Each(testing::Gt(0.39F))) << "the walls emit 0.4";
  EXPECT_EQ(client.status()->camera_rays(), 3 * 48 * 32 * 2);
}

TEST(Render, GivesTheSamePixelsOnAnyThreadCountCachedOrRebuiltAloneOrUnderLoad) {
  const Running one({"--threads", "1"});
  const Running five({"--threads", "5"});
  v1::RenderRequest request = small_render(one.client.submit(room()));
  request.set_no_denoise(false);
  const std::string alone = one.client.render(request)->digest();
  for (int round = 0; round < 2; ++round) {
    five.client.submit(room());
    EXPECT_THAT(in_parallel(3, [&](int) { return five.client.render(request)->digest(); }),
                testing::Each(alone));
    EXPECT_TRUE(five.client.remove(request.job()).ok());
  }
  request.set_seed(1);
  EXPECT_NE(one.client.render(request)->digest(), alone);
}

TEST(Render, SharesAFurtherSetAmongViewsThatTheJobDoesNotCover) {
  const auto [server, client] = Running();
  v1::Scene scene = room();
  v1::Mesh& annex = *scene.add_meshes() = scene.meshes(0);
  for (int i = 0; i < annex.positions_size(); i += 3)
    annex.set_positions(i, annex.positions(i) + 5);
  v1::CreateJobRequest submission = job_request(scene);
  submission.mutable_settings()->set_rays(100'000);
  client.upload(scene.SerializeAsString());
  v1::RenderRequest request = small_render(client.create(submission)->job().id());
  EXPECT_EQ(client.render(request)->start.coverage(), v1::COVERAGE_JOB);
  const size_t before = client.get(request.job())->job().bytes();

  (*request.mutable_camera() = camera_at(5.1, 0.1, 0.1)).mutable_target()->set_x(5);
  const auto first = client.render(request);
  const auto second = client.render(request);
  EXPECT_NE(first->start.coverage(), v1::COVERAGE_JOB);
  EXPECT_FALSE(first->start.cached());
  EXPECT_TRUE(second->start.cached());
  EXPECT_EQ(first->digest(), second->digest());
  EXPECT_GT(client.get(request.job())->job().bytes(), before);
}

TEST(Render, FillsInTheSizeFromTheCamera) {
  const auto [server, client] = Running();
  v1::RenderRequest request = small_render(client.submit(room()), v1::MODE_EXACT);
  request.mutable_region()->set_width(1);
  request.mutable_region()->set_height(1);
  v1::Camera& camera = *request.mutable_camera() = camera_at(0, 0, 0);
  const auto size = [&](uint32_t width, uint32_t height) {
    request.set_width(width);
    request.set_height(height);
    const auto frame = client.render(request);
    return std::to_string(frame->start.width()) + "x" + std::to_string(frame->start.height());
  };
  EXPECT_EQ(size(0, 0), "1280x720");
  EXPECT_EQ(size(160, 0), "160x90");
  camera.set_projection(v1::Camera::PROJECTION_PANORAMA);
  EXPECT_EQ(size(0, 0), "1358x679");
  camera.clear_projection();
  camera.set_aspect(0.5F);
  EXPECT_EQ(size(0, 100), "50x100");
  EXPECT_EQ(size(7, 3), "7x3");
}

TEST(Render, CoversALargeRegionOnceWithEveryLayer) {
  const auto [server, client] = Running();
  v1::RenderRequest request = small_render(client.submit(room()), v1::MODE_EXACT);
  request.set_width(600);
  request.set_height(400);
  request.set_layers(true);
  request.set_progressive(true);
  request.mutable_region()->set_x(33);
  request.mutable_region()->set_y(7);
  request.mutable_region()->set_width(513);
  request.mutable_region()->set_height(200);
  const auto frame = client.render(request);
  EXPECT_EQ(frame->red().size(), 513 * 200);
  for (const v1::Tile& tile : frame->tiles) {
    const size_t plane = size_t{4} * tile.rect().width() * tile.rect().height();
    EXPECT_THAT((std::vector{tile.depth().size(), tile.normal().size(), tile.albedo().size(),
                             tile.object_id().size()}),
                testing::ElementsAre(plane, 3 * plane, 3 * plane, plane));
  }
}

TEST(Render, SendsUnfinishedTilesWhenAsked) {
  const auto [server, client] = Running();
  v1::RenderRequest request = small_render(client.submit(room()), v1::MODE_EXACT);
  request.set_samples(64);
  const auto plain = client.render(request);
  request.set_progressive(true);
  const auto progressive = client.render(request);
  EXPECT_TRUE(plain->previews.empty());
  EXPECT_FALSE(progressive->previews.empty());
  EXPECT_EQ(progressive->digest(), plain->digest());
}

TEST(Render, RefusesWhatMakesNoSenseOrIsPastALimit) {
  const auto [server, client] = Running({"--max-pixels", "5000", "--max-samples", "8"});
  std::vector requests(8, small_render(client.submit(room())));
  requests[0].set_width(200);
  requests[1].set_height(UINT32_MAX);
  requests[2].set_samples(9);
  requests[3].set_seconds(INFINITY);
  requests[4].set_seconds(NAN);
  requests[5].set_mode(v1::Mode(-1));
  requests[6].mutable_region()->set_x(UINT32_MAX);
  requests[6].mutable_region()->set_width(2);
  requests[6].mutable_region()->set_height(2);
  *requests[7].mutable_camera() = camera_at(NAN, 0, 0);
  const std::array texts{"6400 pixels", "a side", "--max-samples", "--max-render-seconds",
                         "seconds",     "mode",   "region",        "camera"};
  for (size_t i = 0; i < requests.size(); ++i) {
    EXPECT_TRUE(refused(client.render(requests[i]).status,
                        i < 4 ? grpc::RESOURCE_EXHAUSTED : grpc::INVALID_ARGUMENT, texts[i]));
  }
  EXPECT_EQ(client.status()->first_rays(), 0) << "refusals come before any build";
}

TEST(Render, GivesFinitePixelsOrARefusalForAnyCamera) {
  const auto [server, client] = Running();
  v1::RenderRequest request = small_render(client.submit(room()));
  request.set_width(4);
  request.set_height(3);
  std::minstd_rand random(1);
  const auto odd = [&](float usual) {
    const std::array values{0.F, 1e-38F, -1e-9F, 1.F, 179.99F, 1e6F, -9e11F, 3e38F, NAN};
    return random() % 6 == 0 ? values[random() % values.size()] : usual;
  };
  int rendered = 0;
  for (int i = 0; i < 200; ++i) {
    v1::Camera& camera = *request.mutable_camera() = camera_at(odd(0), odd(0), odd(0));
    camera.mutable_up()->set_y(odd(1));
    camera.set_projection(v1::Camera::Projection(random() % 3));
    camera.set_fov_degrees(odd(40));
    camera.set_ortho_height(odd(1));
    camera.set_shift_x(odd(0));
    camera.set_aperture_radius(odd(0));
    camera.set_focus_distance(odd(0));
    request.set_mode(v1::Mode(random() % 3));
    const auto frame = client.render(request);
    if (frame.code() == grpc::INVALID_ARGUMENT) continue;
    ASSERT_TRUE(frame.status.ok()) << request.DebugString() << server.log();
    EXPECT_THAT(frame->red(), testing::Each(testing::Lt(1e6F))) << request.DebugString();
    ++rendered;
  }
  EXPECT_GT(rendered, 50);
}

}  // namespace
}  // namespace splatlight::harness
