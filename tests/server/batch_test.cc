// RenderBatch and compact tiles, through the bare stub and through the client library.
#include "splatlight/client.h"
#include "tests/server/harness/harness.h"

namespace splatlight::harness {
namespace {

v1::RenderBatchRequest walk(const v1::RenderRequest& settings, int frames) {
  v1::RenderBatchRequest request;
  *request.mutable_settings() = settings;
  for (int i = 0; i < frames; ++i) *request.add_cameras() = camera_at(0.5 * i / frames, 0, 0.2);
  return request;
}

v1::RenderRequest cheap_render(const std::string& job, uint32_t side) {
  v1::RenderRequest request = small_render(job, v1::MODE_EXACT);
  request.set_width(side);
  request.set_height(side);
  request.set_samples(1);
  return request;
}

/// The frames that the stream brings whole.
Reply<std::vector<Frame>> read_frames(OpenBatch& call) {
  std::vector<Frame> frames;
  Frame frame;
  for (v1::RenderBatchResponse message; call.stream->Read(&message);) {
    EXPECT_EQ(message.frame(), frames.size());
    frame.add(message.reply());
    if (message.reply().has_summary()) frames.push_back(std::exchange(frame, {}));
  }
  return {call.stream->Finish(), std::move(frames)};
}

Reply<std::vector<Frame>> render_batch(const RawClient& client,
                                       const v1::RenderBatchRequest& request) {
  OpenBatch call = client.start_batch(request);
  return read_frames(call);
}

TEST(Batch, GivesWhatRenderGivesInEitherEncoding) {
  const auto [server, client] = Running();
  v1::RenderRequest alone = small_render(client.submit(room()));
  alone.set_layers(true);
  for (const v1::Encoding encoding : {v1::ENCODING_UNSPECIFIED, v1::ENCODING_COMPACT}) {
    alone.set_encoding(encoding);
    alone.clear_camera();
    const v1::RenderBatchRequest batch = walk(alone, 3);
    const auto frames = render_batch(client, batch);
    ASSERT_EQ(frames->size(), 3);
    for (int i = 0; i < 3; ++i) {
      *alone.mutable_camera() = batch.cameras(i);
      EXPECT_EQ(frames->at(i).digest(), client.render(alone)->digest());
      EXPECT_FALSE(frames->at(i).progress.empty());
    }
  }
  const v1::Tile tile = client.render(alone)->tiles.at(0);
  EXPECT_EQ(tile.mantissas().size() + tile.exponents().size(), 7 * 48 * 32);
  EXPECT_EQ(tile.rgba() + tile.alpha(), "");
  EXPECT_THAT(server.log(), HasSubstr(R"("method":"RenderBatch")"));
}

TEST(Batch, IsCheckedBeforeAnyWork) {
  const auto [server, client] = Running();
  const v1::RenderRequest settings = small_render(client.submit(room()));
  const auto status = [&, &caller = client](int frames, const auto& spoil) {
    v1::RenderBatchRequest request = walk(settings, frames);
    spoil(request);
    return render_batch(caller, request).status;
  };
  const auto keep = [](auto&) {};
  EXPECT_TRUE(refused(status(0, keep), grpc::INVALID_ARGUMENT, "at least one camera"));
  EXPECT_TRUE(refused(status(1001, keep), grpc::RESOURCE_EXHAUSTED, "the limit is 1000"));
  EXPECT_TRUE(refused(status(3, [](auto& r) { r.mutable_cameras(2)->set_fov_degrees(-1); }),
                      grpc::INVALID_ARGUMENT, "camera 2"));
  EXPECT_TRUE(refused(status(3, [](auto& r) { r.mutable_settings()->mutable_camera(); }),
                      grpc::INVALID_ARGUMENT, "not in `settings`"));
  EXPECT_TRUE(
      refused(status(3, [](auto& r) { r.mutable_settings()->set_encoding(v1::Encoding(9)); }),
              grpc::INVALID_ARGUMENT, "9 is not an encoding"));
  EXPECT_TRUE(refused(status(3, [](auto& r) { r.mutable_settings()->set_job("0123-45"); }),
                      grpc::NOT_FOUND, "0123-45"));
  EXPECT_EQ(client.status()->camera_rays(), 0);
}

TEST(Batch, WorksAheadOfItsReaderButNotFarAndEndsWhenCancelled) {
  constexpr uint64_t kPixels = 256 * 256;  // 1 MiB a frame.
  const Running running({"--memory-limit", "48MiB"});
  const RawClient& client = running.client;
  const v1::RenderRequest settings = cheap_render(client.submit(room()), 256);
  const size_t idle = client.status()->memory_used();
  {
    const OpenBatch unread = client.start_batch(walk(settings, 1000));
    ASSERT_TRUE(eventually([&] { return client.status()->camera_rays() >= 8 * kPixels; }));
    std::this_thread::sleep_for(std::chrono::seconds(1));
    EXPECT_LE(client.status()->camera_rays(), 20 * kPixels);
  }
  ASSERT_TRUE(running.comes_to_run(0));
  EXPECT_EQ(client.status()->memory_used(), idle);
}

TEST(Batch, LetsARequestThatWaitsForItsMemoryGoBetweenFrames) {
  const Running running({"--memory-limit", "40MiB"});
  const RawClient& client = running.client;
  v1::RenderRequest settings = cheap_render(client.submit(room()), 8);
  settings.set_samples(0);
  settings.set_seconds(0.2);
  const OpenBatch batch = client.start_batch(walk(settings, 1000));
  ASSERT_TRUE(eventually([&] { return client.status()->camera_rays() > 0; }));
  EXPECT_TRUE(RawClient(running.server.address()).upload(std::string(30 * kMebibyte, 'x')).ok());
  EXPECT_EQ(client.status()->running_requests(), 1);
}

TEST(Batch, IsHandedBackBetweenFramesByAServerThatStops) {
  Running running({"--grace-seconds", "300"});
  v1::RenderRequest settings = cheap_render(running.client.submit(room()), 8);
  settings.set_samples(0);
  settings.set_seconds(0.2);
  OpenBatch call = running.client.start_batch(walk(settings, 1000));
  ASSERT_TRUE(eventually([&] { return running.client.status()->camera_rays() > 0; }));
  running.server.signal(SIGTERM);
  const auto frames = read_frames(call);
  EXPECT_TRUE(refused(frames.status, grpc::UNAVAILABLE, "shutting down"));
  EXPECT_FALSE(frames.value.empty());
  EXPECT_EQ(running.server.wait(), 0);
}

TEST(Batch, TheLibrarySplitsWhatOneCallCannotTake) {
  const Running running;
  client::Client library({.address = running.server.address()});
  client::Job job = library.find_job(running.client.submit(room()));
  const v1::RenderRequest settings = cheap_render("", 1);
  for (const auto& [count, name_bytes] : {std::pair(1002, 0), std::pair(6, 1 << 20)}) {
    const v1::RenderBatchRequest batch = walk(settings, count);
    std::vector<v1::Camera> cameras(batch.cameras().begin(), batch.cameras().end());
    for (v1::Camera& camera : cameras) camera.set_name(std::string(name_bytes, 'n'));
    size_t done = 0;
    library.render_batch(job, settings, cameras, [&](size_t index, const client::Picture& picture) {
      EXPECT_EQ(index, done++);
      EXPECT_EQ(picture.start.camera().position().x(), cameras.at(index).position().x());
    });
    EXPECT_EQ(done, cameras.size());
  }
}

TEST(Batch, WhatTheLibrarysCallbackThrowsEndsTheServersWork) {
  const Running running;
  client::Client library({.address = running.server.address()});
  client::Job job = library.find_job(running.client.submit(room()));
  v1::RenderRequest settings = small_render("", v1::MODE_EXACT);
  settings.set_samples(0);
  settings.set_seconds(0.1);
  const auto give_up = [](size_t, const client::Picture&) { throw std::range_error("enough"); };
  EXPECT_THROW(library.render_batch(job, settings, std::vector(500, camera_at(0, 0, 0.2)), give_up),
               std::range_error);
  ASSERT_TRUE(running.comes_to_run(0));
  EXPECT_TRUE(
      eventually([&] { return running.server.log().find("CANCELLED") != std::string::npos; }));
}

}  // namespace
}  // namespace splatlight::harness
