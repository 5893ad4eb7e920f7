#include "client/cli/backend.h"

#include <fmt/core.h>

#include <algorithm>

#include "client/library/input_file.h"
#include "common/text.h"

namespace splatlight::client {
namespace {

std::string read_token(const std::filesystem::path& file) {
  const char* variable = std::getenv("SPLATLIGHT_TOKEN");
  if (file.empty()) return std::string(trim(variable != nullptr ? variable : ""));
  std::string token(trim(read_text(file)));
  if (token.empty()) throw Error(file.string() + " holds no token");
  return token;
}

}  // namespace

Backend::Backend(const Arguments& arguments, Console& console, std::stop_token stop)
    : arguments_(arguments), console_(console) {
  if (!arguments.server.address.empty()) {
    options_ = arguments.server;
    options_.token = read_token(arguments.token_file);
  } else if (arguments.job.empty()) {
    private_server_.emplace();
    options_.retry_seconds = 0;  // Nobody would start it again.
  } else {
    throw Error("jobs live on a server: name it with --server or SPLATLIGHT_SERVER");
  }
  options_.stop = std::move(stop);
  options_.on_progress = std::bind_front(&Console::progress, &console);
  options_.on_warning = std::bind_front(&Console::warn, &console);
}

Client& Backend::client() {
  if (client_) return *client_;
  if (private_server_) options_.address = private_server_->wait_until_ready();
  return client_.emplace(options_);
}

Submission Backend::read_scene() const {
  Submission submission(arguments_.scene, arguments_.asset_root);
  submission.allow_missing_textures = arguments_.allow_missing_textures;
  submission.request.MergeFrom(arguments_.submission);
  if (!arguments_.environment_map.empty()) {
    *submission.request.mutable_environment()->mutable_map() =
        submission.add_file(arguments_.environment_map);
  }
  return submission;
}

JobWithViews Backend::open_job(const std::function<void(size_t)>& check_count) {
  JobWithViews opened;
  if (!arguments_.views_file.empty()) {
    ViewsFile file = read_views(arguments_.views_file);
    for (const std::string& warning : file.warnings) console_.warn(warning);
    opened.views = std::move(file.views);
    check_count(opened.views.size());
  }
  if (arguments_.turntable > 0) check_count(arguments_.turntable);
  if (arguments_.job.empty()) {
    Submission submission = read_scene();
    if (arguments_.turntable > 0 || arguments_.walkthrough) opened.views = derive_views(submission);
    if (arguments_.walkthrough) check_count(opened.views.size());
    for (const View& view : opened.views) {
      v1::Camera& camera = *submission.request.add_views();
      camera = view.camera;
      camera.clear_name();
    }
    opened.job = client().submit(std::move(submission));
  } else {
    opened.job = client().find_job(printable(arguments_.job));
  }
  for (const std::string& warning : opened.job.info.scene().warnings()) console_.warn(warning);
  return opened;
}

std::vector<View> Backend::derive_views(Submission& submission) {
  const v1::SceneInfo scene = client().inspect(submission);
  if (arguments_.turntable > 0) {
    return turntable(scene.bounds_min(), scene.bounds_max(), arguments_.turntable);
  }
  if (scene.walkthrough().empty()) throw Error("--walkthrough: the scene has no animated camera");
  std::vector<View> views;
  for (const v1::Camera& camera : scene.walkthrough()) views.push_back({camera});
  return views;
}

void Backend::protect_inputs(const Job& job, const std::filesystem::path& output) const {
  if (!exists(output)) return;
  const auto is_output = [&](const std::filesystem::path& input) {
    std::error_code absent;
    return equivalent(input, output, absent);
  };
  if (is_output(arguments_.views_file) ||
      (job.submission && std::ranges::any_of(job.submission->files(), [&](const auto& file) {
         return is_output(file.second);
       }))) {
    throw Error(fmt::format("will not write {}: it is one of the inputs", output.string()));
  }
}

void Backend::release() {
  if (private_server_) private_server_->dismiss();
}

}  // namespace splatlight::client
