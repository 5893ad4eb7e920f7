#include "server/jobs/streams.h"

#include <fmt/core.h>

#include "common/text.h"
#include "core/base/stopwatch.h"
#include "core/splats/export.h"
#include "core/splats/splat_set.h"
#include "server/jobs/diagnostics.h"
#include "server/jobs/kept_light.h"
#include "server/jobs/registry.h"
#include "server/jobs/tiles.h"
#include "server/requests/shot.h"

namespace splatlight::server {
namespace {

/// For the messages that wait for the reader, in the outbox and in gRPC.
template <class Response>
constexpr size_t kStreamBytes = kOutboxBytes<Response> + (size_t{6} << 20);

/// Passes on what one frame sends, as part of a batch.
class FrameReplies final : public Replies<v1::RenderResponse> {
 public:
  FrameReplies(Replies<v1::RenderBatchResponse>& batch, int frame) : batch_(batch), frame_(frame) {}

  void send(v1::RenderResponse message) override { batch_.send(tagged(std::move(message))); }
  void offer(v1::RenderResponse message) override { batch_.offer(tagged(std::move(message))); }

 private:
  [[nodiscard]] v1::RenderBatchResponse tagged(v1::RenderResponse reply) const {
    v1::RenderBatchResponse message;
    message.set_frame(uint32_t(frame_));
    *message.mutable_reply() = std::move(reply);
    return message;
  }

  Replies<v1::RenderBatchResponse>& batch_;
  int frame_;
};

v1::Coverage coverage_message(const ChosenSet& chosen) {
  if (!chosen.set) return v1::COVERAGE_UNSPECIFIED;
  if (chosen.coverage == Coverage::kJob) return v1::COVERAGE_JOB;
  return chosen.coverage == Coverage::kCell ? v1::COVERAGE_CELL : v1::COVERAGE_TRACED;
}

v1::RenderResponse start_message(const Job& job, const Shot& shot, const SetForView& splats,
                                 const std::string& camera_name) {
  v1::RenderResponse message;
  v1::RenderResponse::Start& start = *message.mutable_start();
  start.set_width(uint32_t(shot.settings.width));
  start.set_height(uint32_t(shot.settings.height));
  *start.mutable_region() = rect_message(*shot.settings.region);
  (*start.mutable_camera() = camera_to_message(shot.camera)).set_name(printable(camera_name));
  start.set_exposure(job.exposure);
  start.set_coverage(coverage_message(splats.chosen));
  start.set_cached(splats.cached);
  *start.mutable_server() = server_info();
  return message;
}

/// `stream_bytes` are reserved for the messages on their way.
void render_frame(const v1::RenderRequest& request, Replies<v1::RenderResponse>& replies,
                  size_t stream_bytes, const Limits& limits, Lease& lease, RayCounts& rays) {
  const auto job = open_job(request.job(), lease);
  const Shot shot = check_shot(request, job->imported->cameras.front(), limits);
  size_t bytes = estimate_render_bytes(shot.settings) + stream_bytes;
  lease.check_room(bytes);

  const Stopwatch stopwatch;
  const SetForView splats = shot.settings.mode == Mode::kExact
                                ? SetForView{}
                                : set_for_view(*job, shot.camera, lease, rays);
  v1::RenderResponse last;
  v1::RenderResponse::Summary& summary = *last.mutable_summary();
  summary.set_simplify_seconds(stopwatch.seconds());

  const Stopwatch keeping;
  const std::vector<WeightedLight> kept = kept_light_for(*job, shot, lease, rays);
  summary.set_keep_seconds(keeping.seconds());
  summary.set_key_views(uint32_t(kept.size()));
  if (!kept.empty()) bytes = estimate_kept_picture_bytes(shot.settings) + stream_bytes;

  lease.reserve(bytes);
  const v1::Camera& asked =
      request.has_camera() ? request.camera() : job->imported->info.default_camera();
  replies.send(start_message(*job, shot, splats, asked.name()));
  const TileSink preview = [&](const Picture& tile) {
    replies.offer(tile_message(tile, request.encoding(), false));
  };
  const Control control =
      logging_drops(lease.control(), job->id, printable(request.ShortDebugString()));
  const SplatSet* set = splats.chosen.set.get();
  const TileSink sink = request.progressive() ? preview : TileSink{};
  const Rendered rendered =
      kept.empty() ? render(job->scene, set, shot.camera, shot.settings, control, sink)
                   : render_kept(job->scene, *set, kept, shot.camera, shot.settings, control, sink);
  log_counters(job->id, rendered.counters);
  rays.camera += rendered.picture.rect.area() * uint64_t(rendered.samples);

  lease.resize(std::min(bytes, picture_bytes(rendered.picture) + stream_bytes));
  send_final_tiles(rendered.picture, request.encoding(), replies);
  summary.set_samples(uint32_t(rendered.samples));
  summary.set_render_seconds(rendered.render_seconds);
  summary.set_denoise_seconds(rendered.denoise_seconds);
  replies.send(std::move(last));
}

}  // namespace

v1::ServerInfo server_info() {
  v1::ServerInfo info;
  info.set_version(SPLATLIGHT_VERSION);
  *info.mutable_instruction_set() = instruction_set();
  return info;
}

void simplify_job(const v1::SimplifyRequest& request, Replies<v1::SimplifyResponse>& replies,
                  Lease& lease, RayCounts& rays) {
  const auto [built, cached] = job_set(*open_job(request.job(), lease), lease, rays);
  v1::SimplifyResponse message;
  message.mutable_result()->set_job(request.job());
  message.mutable_result()->set_cached(cached);
  *message.mutable_result()->mutable_report() = built->report;
  replies.send(std::move(message));
}

void render_job(const v1::RenderRequest& request, Replies<v1::RenderResponse>& replies,
                const Limits& limits, Lease& lease, RayCounts& rays) {
  render_frame(request, replies, kStreamBytes<v1::RenderResponse>, limits, lease, rays);
}

void render_batch(const v1::RenderBatchRequest& request, Replies<v1::RenderBatchResponse>& replies,
                  const Limits& limits, Lease& lease, RayCounts& rays,
                  const std::function<void()>& before_frame) {
  check_batch(request, limits);
  for (int frame = 0; frame < request.cameras_size(); ++frame) {
    before_frame();
    lease.control().check();
    FrameReplies frame_replies(replies, frame);
    // The batch itself holds nothing, so it takes no more memory than one frame does.
    Lease frame_lease = lease.next_turn(std::bind_front(&FrameReplies::report, &frame_replies));
    render_frame(frame_request(request, frame), frame_replies,
                 kStreamBytes<v1::RenderBatchResponse>, limits, frame_lease, rays);
  }
}

void export_job(const v1::ExportRequest& request, Replies<v1::ExportResponse>& replies,
                Lease& lease, RayCounts& rays) {
  if (!v1::ExportFormat_IsValid(request.format())) {
    throw BadInput(fmt::format("{} is not an export format", int(request.format())));
  }
  const auto job = open_job(request.job(), lease);
  const ByteSink sink = [&](std::string_view bytes) {
    v1::ExportResponse message;
    *message.mutable_data() = bytes;
    replies.send(std::move(message));
  };
  if (request.format() == v1::EXPORT_FORMAT_RAYS_CSV) {
    // The rays are too large to keep, and simplifying again gives the same ones.
    const std::vector<FirstRay> first = simplify_within(lease, *job, job->viewpoints, rays).rays;
    lease.resize(first.capacity() * sizeof(FirstRay) + kStreamBytes<v1::ExportResponse>);
    return export_rays_csv(job->scene, first, sink);
  }
  const auto set = job_set(*job, lease, rays).value->set;
  lease.reserve(kStreamBytes<v1::ExportResponse>);
  if (request.format() == v1::EXPORT_FORMAT_MESH_GLB) {
    export_splats_glb(job->scene, *set, job->exposure, sink);
  } else {
    export_splats_ply(job->scene, *set, sink);
  }
}

}  // namespace splatlight::server
