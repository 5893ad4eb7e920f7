#include "server/jobs/streams.h"

#include <fmt/core.h>

#include <bit>

#include "common/text.h"
#include "core/base/stopwatch.h"
#include "core/splats/export.h"
#include "core/splats/splat_set.h"
#include "server/jobs/diagnostics.h"
#include "server/jobs/registry.h"
#include "server/requests/shot.h"

namespace splatlight::server {
namespace {

static_assert(std::endian::native == std::endian::little, "Planes are sent as they lie in memory");

// With every layer, a tile takes 1.5 MiB.
constexpr int kTileWidth = 256;
constexpr int kTileHeight = 128;
/// For the messages that wait for the reader, in the outbox and in gRPC.
constexpr size_t kStreamBytes = size_t{8} << 20;

void set_rect(v1::Rect& message, const Rect& rect) {
  message.set_x(uint32_t(rect.x));
  message.set_y(uint32_t(rect.y));
  message.set_width(uint32_t(rect.width));
  message.set_height(uint32_t(rect.height));
}

template <class T>
std::string_view bytes_of(const std::vector<T>& plane) {
  return {reinterpret_cast<const char*>(plane.data()), plane.size() * sizeof(T)};
}

size_t picture_bytes(const Picture& picture) {
  return bytes_of(picture.rgba).size() + bytes_of(picture.depth).size() +
         bytes_of(picture.normal).size() + bytes_of(picture.albedo).size() +
         bytes_of(picture.object_id).size();
}

v1::RenderResponse tile_message(const Picture& picture, bool final) {
  v1::RenderResponse message;
  v1::Tile& tile = *message.mutable_tile();
  set_rect(*tile.mutable_rect(), picture.rect);
  tile.set_final(final);
  *tile.mutable_rgba() = bytes_of(picture.rgba);
  *tile.mutable_depth() = bytes_of(picture.depth);
  *tile.mutable_normal() = bytes_of(picture.normal);
  *tile.mutable_albedo() = bytes_of(picture.albedo);
  *tile.mutable_object_id() = bytes_of(picture.object_id);
  return message;
}

void send_final_tiles(const Picture& picture, Replies<v1::RenderResponse>& replies) {
  const int right = picture.rect.x + picture.rect.width;
  const int bottom = picture.rect.y + picture.rect.height;
  for (int y = picture.rect.y; y < bottom; y += kTileHeight) {
    for (int x = picture.rect.x; x < right; x += kTileWidth) {
      const Rect tile{x, y, std::min(kTileWidth, right - x), std::min(kTileHeight, bottom - y)};
      replies.send(tile_message(picture.crop(tile), true));
    }
  }
}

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
  set_rect(*start.mutable_region(), *shot.settings.region);
  (*start.mutable_camera() = camera_to_message(shot.camera)).set_name(printable(camera_name));
  start.set_exposure(job.exposure);
  start.set_coverage(coverage_message(splats.chosen));
  start.set_cached(splats.cached);
  *start.mutable_server() = server_info();
  return message;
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
  const auto job = open_job(request.job(), lease);
  const Shot shot = check_shot(request, job->imported->cameras.front(), limits);
  const size_t bytes = estimate_render_bytes(shot.settings) + kStreamBytes;
  lease.check_room(bytes);

  const Stopwatch stopwatch;
  const SetForView splats = shot.settings.mode == Mode::kExact
                                ? SetForView{}
                                : set_for_view(*job, shot.camera, lease, rays);
  v1::RenderResponse last;
  v1::RenderResponse::Summary& summary = *last.mutable_summary();
  summary.set_simplify_seconds(stopwatch.seconds());

  lease.reserve(bytes);
  const v1::Camera& asked =
      request.has_camera() ? request.camera() : job->imported->info.default_camera();
  replies.send(start_message(*job, shot, splats, asked.name()));
  const TileSink preview = [&](const Picture& tile) { replies.offer(tile_message(tile, false)); };
  const Control control =
      logging_drops(lease.control(), job->id, printable(request.ShortDebugString()));
  const Rendered rendered = render(job->scene, splats.chosen.set.get(), shot.camera, shot.settings,
                                   control, request.progressive() ? preview : TileSink{});
  log_counters(job->id, rendered.counters);
  rays.camera += rendered.picture.rect.area() * uint64_t(rendered.samples);

  lease.resize(std::min(bytes, picture_bytes(rendered.picture) + kStreamBytes));
  send_final_tiles(rendered.picture, replies);
  summary.set_samples(uint32_t(rendered.samples));
  summary.set_render_seconds(rendered.render_seconds);
  summary.set_denoise_seconds(rendered.denoise_seconds);
  replies.send(std::move(last));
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
    lease.resize(first.capacity() * sizeof(FirstRay) + kStreamBytes);
    return export_rays_csv(job->scene, first, sink);
  }
  const auto set = job_set(*job, lease, rays).value->set;
  lease.reserve(kStreamBytes);
  if (request.format() == v1::EXPORT_FORMAT_MESH_GLB) {
    export_splats_glb(job->scene, *set, job->exposure, sink);
  } else {
    export_splats_ply(job->scene, *set, sink);
  }
}

}  // namespace splatlight::server
