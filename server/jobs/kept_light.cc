#include "server/jobs/kept_light.h"

#include <fmt/core.h>

#include "core/math/sampler.h"
#include "server/jobs/diagnostics.h"

namespace splatlight::server {

std::vector<WeightedLight> kept_light_for(const Job& job, const Shot& shot, Lease& lease,
                                          RayCounts& rays) {
  const RenderSettings& settings = shot.settings;
  if (!may_keep_light(settings)) return {};
  const std::string pictures =
      fmt::format("{}/{}x{}/{}", job.id, settings.width, settings.height, int(settings.quality));
  const auto choose_keys = [&](Lease& inner) -> Made<KeyViews> {
    auto keys = std::make_shared<KeyViews>(job.scene, job.viewpoints, settings, inner.control());
    return {keys, keys->bytes(), job_key(job.id)};
  };
  const auto keys = lease.get<KeyViews>("keys/" + pictures, choose_keys).value;

  std::vector<WeightedLight> lights;
  for (const KeyWeight& serving : keys->serving(shot.camera)) {
    const std::string name = fmt::format("light/{}/{}/{}", pictures, settings.seed, serving.key);
    const auto gather = [&](Lease& inner) -> Made<KeyLight> {
      const KeyView& key = (*keys)[serving.key];
      const auto splats = set_for_view(job, key.camera, inner, rays).chosen.set;
      inner.reserve(estimate_key_bytes(key, settings.quality));
      // Neighbouring keys' noise then partly cancels.
      const uint32_t seed = mix_bits(settings.seed, uint32_t(serving.key));
      auto light = keep_light(job.scene, *splats, key, settings.quality, seed,
                              logging_drops(inner.control(), job.id, name));
      log_counters(job.id, light->counters);
      rays.camera += light->counters.paths;
      return {light, light->bytes(), job_key(job.id)};
    };
    lights.push_back({lease.get<KeyLight>(name, gather).value, serving.weight});
  }
  return lights;
}

}  // namespace splatlight::server
