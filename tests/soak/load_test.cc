// The server under load. Each test prints the figures that docs/operations.md gives.
#include <iostream>
#include <numeric>
#include <random>
#include <span>

#include "core/base/stopwatch.h"
#include "tests/server/harness/harness.h"

namespace splatlight::harness {
namespace {

using namespace std::chrono_literals;

/// A room with small triangles adrift in it, and a texture.
v1::Scene cluttered_room(int variant, int triangles, uint32_t texture_mebibytes) {
  v1::Scene scene = room(variant);
  add_texture(scene, texture_mebibytes);
  std::minstd_rand random(variant + 1);
  std::uniform_real_distribution<float> unit(-0.9F, 0.9F);
  v1::Mesh& mesh = *scene.add_meshes();
  for (int i = 0; i < triangles; ++i) {
    const std::array centre{unit(random), unit(random), unit(random)};
    for (int j = 0; j < 9; ++j) mesh.add_positions(centre[j % 3] + 0.01F * unit(random));
  }
  return scene;
}

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.) / double(values.size());
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void read_until(OpenRender& call, std::string_view stage) {
  v1::RenderResponse message;
  while (message.progress().stage() != stage) ASSERT_TRUE(call.stream->Read(&message)) << stage;
}

TEST(Load, Crowd) {
  struct Case {
    v1::Scene scene;
    v1::RenderRequest request;
    std::string pixels;
  };
  std::vector<Case> cases;
  const Running alone({"--threads", "1"});
  for (int i = 0; i < 24; ++i) {
    const v1::Scene scene = cluttered_room(i % 8, 1000 * (i % 8), 1);
    v1::RenderRequest request = small_render(alone.client.submit(scene), v1::Mode(i % 3));
    request.set_seed(i);
    request.set_no_denoise(i % 5 != 0);
    request.set_progressive(i % 2 == 0);
    cases.push_back({scene, request, alone.client.render(request)->digest()});
  }

  const Running shared({"--memory-limit", "1GiB"});
  std::atomic<int> finished = 0;
  std::atomic<int> cancelled = 0;
  in_parallel(64, [&](int index) {
    const RawClient client(shared.server.address());
    std::minstd_rand random(7919 * (index + 1));
    for (int round = 0; round < 10; ++round) {
      const Case& chosen = cases[random() % cases.size()];
      client.submit(chosen.scene);
      OpenRender call = client.start_render(chosen.request);
      const bool cancels = random() % 3 == 0;
      if (cancels) {
        std::this_thread::sleep_for(random() % 30 * 1ms);
        call.context->TryCancel();
      }
      const auto frame = read_frame(call);
      if (cancels && frame.code() == grpc::CANCELLED) {
        ++cancelled;
      } else {
        EXPECT_EQ(frame->digest(), chosen.pixels);
        ++finished;
      }
    }
    return true;
  });
  EXPECT_TRUE(shared.comes_to_run(0));
  std::cout << "64 clients: " << finished << " pictures, " << cancelled << " cancelled\n";
}

TEST(Load, Churn) {
  constexpr int kJobs = 500;
  constexpr double kLimit = 1024;
  const Running running({"--memory-limit", "1GiB"});
  std::vector<double> resident(kJobs);
  std::atomic<int> next = 0;
  in_parallel(4, [&](int) {
    for (int i = 0; (i = next++) < kJobs;) {
      const v1::Scene scene = cluttered_room(i, 5000 * (i % 7), 1 + i % 11);
      v1::RenderRequest request = small_render(running.client.submit(scene));
      if (i % 25 == 0) {
        request.set_width(640);
        request.set_height(360);
        request.set_no_denoise(false);
      }
      EXPECT_TRUE(running.client.render(request).status.ok());
      resident[i] = double(running.server.memory("VmRSS")) / kMebibyte;
    }
    return true;
  });
  const double peak = double(running.server.memory("VmHWM")) / kMebibyte;
  const double early = mean(std::span(resident).subspan(100, 100));
  const double late = mean(std::span(resident).last(100));
  std::cout << "500 jobs through 1024 MiB: peak " << peak << " MiB, mean of jobs 101-200 " << early
            << ", of jobs 401-500 " << late << "; " << running.client.status()->evictions()
            << " evictions\n";
  EXPECT_LT(peak, 1.15 * kLimit);
  EXPECT_LT(late, early + 0.03 * kLimit);
}

TEST(Load, Fairness) {
  const Running running;
  v1::RenderRequest draft;
  draft.set_job(running.client.submit(cluttered_room(0, 10'000, 1)));
  v1::RenderRequest large = draft;
  draft.set_width(256);
  draft.set_quality(v1::QUALITY_DRAFT);
  large.set_width(3840);
  large.set_quality(v1::QUALITY_FINAL);
  const auto draft_seconds = [&] {
    std::vector<double> times;
    for (int i = 0; i < 9; ++i) {
      const Stopwatch stopwatch;
      EXPECT_TRUE(running.client.render(draft).status.ok());
      times.push_back(stopwatch.seconds());
    }
    return median(times);
  };
  const double idle = draft_seconds();
  const RawClient other(running.server.address());
  OpenRender beside = other.start_render(large);
  read_until(beside, "render");
  const double loaded = draft_seconds();
  ASSERT_TRUE(running.comes_to_run(1)) << "the large render lasted throughout";
  std::cout << "a draft: " << idle << " s alone, " << loaded / idle << " times that beside 4K\n";
  EXPECT_LT(loaded / idle, 3);
}

TEST(Load, Cancellation) {
  const Running running;
  const v1::Scene scene = cluttered_room(0, 1000, 1);
  running.client.upload(scene.SerializeAsString());
  v1::CreateJobRequest submission = job_request(scene);
  submission.mutable_settings()->set_rays(1'000'000);
  v1::RenderRequest request;
  request.set_job(running.client.create(submission)->job().id());
  request.set_samples(1);
  request.set_width(1920);
  std::vector stages{"cast", "adjust", "light", "render"};
  if (running.client.status()->denoiser()) stages.push_back("denoise");
  for (const char* stage : stages) {
    OpenRender call = running.client.start_render(request);
    read_until(call, stage);
    const Stopwatch stopwatch;
    call.context->TryCancel();
    ASSERT_TRUE(running.comes_to_run(0));
    std::cout << "cancelled in " << stage << ": stopped after " << stopwatch.seconds() << " s\n";
    EXPECT_LT(stopwatch.seconds(), 1);
  }
}

}  // namespace
}  // namespace splatlight::harness
