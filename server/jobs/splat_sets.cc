#include "server/jobs/splat_sets.h"

#include <fmt/core.h>

#include "core/base/stopwatch.h"
#include "core/splats/splat_set.h"
#include "server/jobs/diagnostics.h"

namespace splatlight::server {
namespace {

std::string set_key(const Job& job) { return "splats/" + job.id; }

void set_consistency(v1::Consistency& message, const Consistency& consistency) {
  message.set_blocked(consistency.blocked);
  message.set_passed(consistency.passed);
}

v1::SplatReport to_message(const SimplifyReport& report, double seconds) {
  v1::SplatReport message;
  message.set_splats(report.splats);
  message.set_rays(report.rays);
  message.set_bytes(report.bytes);
  message.set_seconds(seconds);
  set_consistency(*message.mutable_first_rays(), report.first_rays);
  set_consistency(*message.mutable_unseen_rays(), report.unseen_rays);
  return message;
}

Found<BuiltSet> get_set(const std::string& key, const Job& job, std::span<const Camera> viewpoints,
                        Lease& lease, RayCounts& rays) {
  return lease.get<BuiltSet>(key, [&](Lease& inner) -> Made<BuiltSet> {
    const Stopwatch stopwatch;
    const Simplified simplified = simplify_within(inner, job, viewpoints, rays);
    BuiltSet built{simplified.set, to_message(simplified.report, stopwatch.seconds())};
    return {std::make_shared<BuiltSet>(std::move(built)), simplified.set->bytes(), job_key(job.id)};
  });
}

}  // namespace

Simplified simplify_within(Lease& lease, const Job& job, std::span<const Camera> viewpoints,
                           RayCounts& rays) {
  SimplifySettings settings = job.settings;
  settings.rays = ray_budget(job.scene, viewpoints, settings);
  lease.reserve(estimate_simplify_bytes(settings.rays));
  Simplified simplified =
      simplify(job.scene, viewpoints, settings, logging_drops(lease.control(), job.id, "simplify"));
  rays.first += simplified.report.rays;
  return simplified;
}

Found<BuiltSet> job_set(const Job& job, Lease& lease, RayCounts& rays) {
  return get_set(set_key(job), job, job.viewpoints, lease, rays);
}

std::shared_ptr<const BuiltSet> peek_job_set(const Job& job, const Cache& cache) {
  return cache.peek<BuiltSet>(set_key(job));
}

SetForView set_for_view(const Job& job, const Camera& camera, Lease& lease, RayCounts& rays) {
  const Found<BuiltSet> own = job_set(job, lease, rays);
  bool cached = own.cached;
  const auto cell_set = [&](const Cell& cell, std::span<const Camera> viewpoints) {
    const std::string key =
        fmt::format("{}/{},{},{},{}", set_key(job), cell[0], cell[1], cell[2], cell[3]);
    const Found<BuiltSet> further = get_set(key, job, viewpoints, lease, rays);
    cached = cached && further.cached;
    return further.value->set;
  };
  ChosenSet chosen = choose_set(job.scene, own.value->set, camera, cell_set);
  return {std::move(chosen), cached};
}

}  // namespace splatlight::server
