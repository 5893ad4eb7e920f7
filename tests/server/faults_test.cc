// Too little memory, too many requests, clients that leave, and a server that is told to.
#include "tests/server/harness/harness.h"

namespace splatlight::harness {
namespace {

using namespace std::chrono_literals;

/// Holds so much of the server's memory, at no cost in time, until it goes.
OpenUpload occupy(const RawClient& client, size_t mebibytes) {
  return client.start_upload(sha256("never finished"), mebibytes * kMebibyte, "n");
}

TEST(Memory, EvictsTheLeastRecentlyUsedJob) {
  const auto [server, client] = Running({"--memory-limit", "64MiB"});
  std::vector<std::string> jobs;
  for (int i = 0; i < 12; ++i) {
    v1::Scene scene = room(i);
    add_texture(scene, 3);
    jobs.push_back(client.submit(scene));
    EXPECT_TRUE(client.get(jobs.front()).status.ok());
    EXPECT_LE(client.status()->memory_used(), 64 * kMebibyte);
  }
  EXPECT_TRUE(refused(client.get(jobs[1]).status, grpc::NOT_FOUND, "evicted"));
  EXPECT_TRUE(client.get(jobs.back()).status.ok());
  EXPECT_GT(client.status()->evictions(), 0);
}

TEST(Memory, QueuesWhatFitsLaterAndRefusesWhatNeverCan) {
  const Running running({"--memory-limit", "100MiB"});
  const RawClient& client = running.client;
  v1::RenderRequest request = small_render(client.submit(room()), v1::MODE_EXACT);
  OpenUpload hog = occupy(client, 95);
  ASSERT_TRUE(eventually([&] { return client.status()->memory_used() > 95 * kMebibyte; }));
  OpenRender queued = client.start_render(request);
  ASSERT_TRUE(running.comes_to_run(1, 1));

  request.set_width(8000);
  request.set_height(8000);
  const grpc::Status never = client.render(request).status;
  EXPECT_TRUE(refused(never, grpc::RESOURCE_EXHAUSTED, "the server's limit is 100.0 MiB"));
  EXPECT_FALSE(detail_of<v1::Busy>(never));

  hog.context->TryCancel();
  EXPECT_EQ(read_frame(queued)->progress.at(0).stage(), "queued");
}

TEST(Faults, TooManyRequestsAreToldToComeBack) {
  const Running running({"--max-requests", "1"});
  {
    const OpenUpload only = occupy(running.client, 1);
    ASSERT_TRUE(running.comes_to_run(1));
    const grpc::Status status = running.client.upload("more");
    EXPECT_TRUE(refused(status, grpc::RESOURCE_EXHAUSTED, "--max-requests"));
    EXPECT_TRUE(detail_of<v1::Busy>(status));
  }
  ASSERT_TRUE(running.comes_to_run(0));
  EXPECT_TRUE(running.client.upload("more").ok());
}

TEST(Faults, CancellingOrADeadlineStopsTheWorkAndFreesItsMemory) {
  const Running running;
  const v1::RenderRequest request = endless_render(running.client.submit(room()));
  const size_t idle = running.client.status()->memory_used();
  {
    const OpenRender call = running.client.start_render(request);
    ASSERT_TRUE(eventually([&] { return running.client.status()->memory_used() > idle; }));
  }
  ASSERT_TRUE(running.comes_to_run(0));
  OpenRender late = running.client.start_render(request, 100ms);
  EXPECT_EQ(read_frame(late).code(), grpc::DEADLINE_EXCEEDED);
  ASSERT_TRUE(running.comes_to_run(0));
  EXPECT_EQ(running.client.status()->memory_used(), idle);
}

TEST(Faults, AWaiterThatCancelsDoesNotEndTheBuildForOthers) {
  const Running running({"--memory-limit", "1GiB"});
  const RawClient& client = running.client;
  const v1::RenderRequest request = small_render(client.submit(room()));
  OpenUpload hog = client.start_upload(
      sha256("hog"), 1024 * kMebibyte - client.status()->memory_used() - 4096, "h");
  ASSERT_TRUE(eventually([&] { return client.status()->memory_used() > 1023 * kMebibyte; }));
  OpenRender leader = client.start_render(request);
  ASSERT_TRUE(running.comes_to_run(1, 1));
  OpenRender follower = client.start_render(request);
  ASSERT_TRUE(running.comes_to_run(2, 1));
  leader.context->TryCancel();
  hog.context->TryCancel();
  EXPECT_EQ(read_frame(follower)->red().size(), 48 * 32);
}

TEST(Faults, AStreamThatStandsStillIsCancelled) {
  const Running running({"--stall-seconds", "1"});
  v1::RenderRequest request = endless_render(running.client.submit(room()));
  request.set_progressive(true);
  OpenRender unread = running.client.start_render(request);
  OpenUpload unwritten = occupy(running.client, 1);
  EXPECT_TRUE(eventually(
      [&] { return running.server.log().find(R"("method":"Render")") != std::string::npos; }));
  ASSERT_TRUE(running.comes_to_run(0));
  EXPECT_EQ(read_frame(unread).code(), grpc::CANCELLED);
}

TEST(Faults, ACrashOfTheImporterIsOneFailedRequest) {
  const Folder folder;
  const std::string importer = folder.write("importer", "#!/bin/sh\nkill -SEGV $$\n");
  std::filesystem::permissions(importer, std::filesystem::perms::owner_all);
  const ServerProcess server({}, {"SPLATLIGHT_IMPORTER=" + importer});
  const RawClient client(server.address());
  client.upload(room().SerializeAsString());
  EXPECT_TRUE(
      refused(client.create(job_request(room())).status, grpc::INVALID_ARGUMENT, "crashed"));
  EXPECT_EQ(client.status()->jobs(), 0);
}

TEST(Shutdown, FinishesWhatRunsAndRefusesTheRest) {
  Running running({"--health-listen", "127.0.0.1:0", "--grace-seconds", "300"});
  const auto healthy = [&] {
    return ServerProcess({"--check-health", "--health-listen", running.server.logged("health")})
               .wait() == 0;
  };
  EXPECT_TRUE(healthy());
  OpenUpload upload = running.client.start_upload(sha256("ab"), 2, "a");
  ASSERT_TRUE(running.comes_to_run(1));

  running.server.signal(SIGTERM);
  EXPECT_TRUE(eventually([&] { return !healthy(); }));
  EXPECT_TRUE(refused(running.client.upload("new"), grpc::UNAVAILABLE, "shutting down"));
  v1::UploadFileRequest rest;
  rest.set_data("b");
  upload.stream->Write(rest);
  EXPECT_TRUE(finish(upload).ok());
  EXPECT_EQ(running.server.wait(), 0);
}

TEST(Shutdown, CutsWhatOutlastsTheGraceTimeSoThatClientsRetry) {
  Running running({"--grace-seconds", "0"});
  OpenRender call = running.client.start_render(endless_render(running.client.submit(room())));
  ASSERT_TRUE(running.comes_to_run(1));
  running.server.signal(SIGTERM);
  EXPECT_EQ(read_frame(call).code(), grpc::UNAVAILABLE);
  EXPECT_EQ(running.server.wait(), 0);
}

TEST(Shutdown, APrivateServerEndsWithItsInput) {
  const Folder folder;
  Running running({"--listen", "unix:" + folder.path("socket")});
  EXPECT_EQ(std::filesystem::status(folder.path("socket")).permissions(),
            std::filesystem::perms::owner_all);
  const OpenRender call =
      running.client.start_render(endless_render(running.client.submit(room())));
  ASSERT_TRUE(running.comes_to_run(1));
  running.server.close_input();
  EXPECT_EQ(running.server.wait(), 0);
  EXPECT_FALSE(std::filesystem::exists(folder.path("socket")));
}

}  // namespace
}  // namespace splatlight::harness
