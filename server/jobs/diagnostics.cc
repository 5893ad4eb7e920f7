#include "server/jobs/diagnostics.h"

#include <atomic>
#include <memory>

#include "server/telemetry/log.h"

namespace splatlight::server {

Control logging_drops(Control control, std::string job, std::string request) {
  constexpr uint64_t kMostLines = 4;
  control.on_dropped = [job = std::move(job), request = std::move(request),
                        count =
                            std::make_shared<std::atomic<uint64_t>>()](std::string_view sample) {
    if ((*count)++ >= kMostLines) return;
    log(LogLevel::kWarning, "dropped_sample",
        {{"job", job}, {"sample", sample}, {"request", request}});
  };
  return control;
}

void log_counters(std::string_view job, const Counters& counters) {
  log(counters.dropped_samples > 0 ? LogLevel::kWarning : LogLevel::kDebug, "render_counters",
      {{"job", job},
       {"paths", double(counters.paths)},
       {"triangle_rays", double(counters.triangle_rays)},
       {"splat_rays", double(counters.splat_rays)},
       {"shadow_rays", double(counters.shadow_rays)},
       {"shading_points", double(counters.shading_points)},
       {"dropped_samples", double(counters.dropped_samples)}});
}

}  // namespace splatlight::server
