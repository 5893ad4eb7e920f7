#include "server/jobs/registry.h"

#include <fmt/core.h>

#include "common/text.h"
#include "core/base/stopwatch.h"
#include "core/render/render.h"
#include "server/jobs/splat_sets.h"
#include "server/requests/shot.h"

namespace splatlight::server {
namespace {

constexpr uint32_t kDefaultPageSize = 100;
constexpr uint32_t kMaxPageSize = 1'000;

Made<Job> make_job(const JobSubmission& submission, const Limits& limits, const Caller& caller,
                   Lease& lease) {
  const auto imported = import_scene(submission.scene, limits, caller, lease);
  const bool unlit = imported->model->light_count() == 0;
  EnvironmentDescription environment = import_environment(
      submission.environment, unlit ? neutral_environment() : EnvironmentDescription(), limits,
      caller, lease);
  const std::shared_ptr<Job> job(new Job{
      .id = submission.id,
      .name = printable(submission.scene.files.front().name()),
      .imported = imported,
      .scene = Scene(imported->model, std::move(environment)),
      .settings = submission.settings,
      .viewpoints = imported->cameras,
      .lit_by_default =
          unlit && submission.environment.source_case() == v1::Environment::SOURCE_NOT_SET});
  job->viewpoints.insert(job->viewpoints.end(), submission.views.begin(), submission.views.end());
  for (Camera& camera : job->viewpoints) camera = with_aspect(camera);
  job->exposure = auto_exposure(job->scene, job->viewpoints);
  return {job, job->scene.bytes() + job->viewpoints.size() * sizeof(Camera), imported->key};
}

v1::Job summarise(const Job& job, const Cache& cache) {
  v1::Job message;
  message.set_id(job.id);
  message.set_name(job.name);
  message.set_bytes(cache.family_bytes(job_key(job.id)));
  if (const auto built = peek_job_set(job, cache)) *message.mutable_splats() = built->report;
  return message;
}

v1::Job describe(const Job& job, const Cache& cache) {
  v1::Job message = summarise(job, cache);
  *message.mutable_scene() = job.imported->info;
  if (job.lit_by_default) {
    message.mutable_scene()->add_warnings(
        "the scene has no lights and no environment was given, so a neutral one lights it");
  }
  return message;
}

std::shared_ptr<const Job> existing(std::shared_ptr<const Job> job, const std::string& id) {
  if (job) return job;
  throw NotFound(fmt::format(
      "there is no job '{}': it was evicted, deleted or never made here, so submit the scene again",
      printable(id)));
}

}  // namespace

v1::InspectSceneResponse inspect_scene(const v1::InspectSceneRequest& request, const Limits& limits,
                                       const Caller& caller, Lease& lease) {
  const Stopwatch stopwatch;
  v1::InspectSceneResponse response;
  *response.mutable_info() =
      import_scene(check_scene(request.scene()), limits, caller, lease)->info;
  response.set_import_seconds(stopwatch.seconds());
  return response;
}

v1::CreateJobResponse create_job(const v1::CreateJobRequest& request, const Limits& limits,
                                 const Caller& caller, Lease& lease) {
  const Stopwatch stopwatch;
  const JobSubmission submission = check_job(request, limits);
  const auto [job, cached] = lease.get<Job>(job_key(submission.id), [&](Lease& inner) {
    return make_job(submission, limits, caller, inner);
  });
  job->owners.add(caller);
  v1::CreateJobResponse response;
  *response.mutable_job() = describe(*job, lease.cache());
  response.set_cached(cached);
  response.set_import_seconds(stopwatch.seconds());
  return response;
}

std::shared_ptr<const Job> open_job(const std::string& id, Lease& lease) {
  return existing(lease.find<Job>(job_key(id)), id);
}

v1::GetJobResponse get_job(const v1::GetJobRequest& request, Lease& lease) {
  v1::GetJobResponse response;
  *response.mutable_job() = describe(*open_job(request.job(), lease), lease.cache());
  return response;
}

v1::ListJobsResponse list_jobs(const v1::ListJobsRequest& request, const Caller& caller,
                               const Cache& cache) {
  const uint32_t page_size =
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kMaxPageSize);
  v1::ListJobsResponse response;
  for (const auto& job : cache.peek_all<Job>(job_key(""))) {
    if (job->id <= request.page_token() || !job->owners.include(caller)) continue;
    if (uint32_t(response.jobs_size()) == page_size) {
      response.set_next_page_token(response.jobs().rbegin()->id());
      break;
    }
    *response.add_jobs() = summarise(*job, cache);
  }
  return response;
}

size_t count_jobs(const Cache& cache) { return cache.peek_all<Job>(job_key("")).size(); }

void delete_job(const std::string& id, const Caller& caller, Cache& cache) {
  {
    const auto job = existing(cache.peek<Job>(job_key(id)), id);
    if (!job->owners.include(caller)) {
      throw PermissionDenied("only a token that submitted a job, or an admin's, may delete it");
    }
    if (job->owners.remove(caller) && !caller.admin) return;
  }
  cache.erase(job_key(id));
}

}  // namespace splatlight::server
