// Meters the light that falls on a scene rather than what it reflects, as a photographer's incident
// meter does, so that a black object stays black and a white one white.
#include "core/base/parallel.h"
#include "core/math/quantile.h"
#include "core/render/tile.h"

namespace splatlight {
namespace {

constexpr size_t kMostViews = 8;
constexpr Rect kZones{0, 0, 10, 8};
constexpr int kLeastSamples = 64;
/// Where few paths find the light, those that do make their zones far too bright. Zones then take
/// more samples, up to about so many in all.
constexpr size_t kMostPaths = 170'000;

/// The light at the median, and in all but the brightest fifth, is brought to at most these.
constexpr float kMedianLevel = 0.6F;
constexpr float kBrightLevel = 3;

/// The level of each zone that shows something; 0 if it found no light.
std::vector<float> meter_zones(const Scene& scene, std::span<const Camera> viewpoints,
                               int samples) {
  const size_t views = std::min(viewpoints.size(), kMostViews);
  const EnvironmentView& sky = scene.view().environment;
  const bool sky_shines = sky.is_sampled() || max_of(sky.radiance(Vec3(0, 1, 0))) > 0;
  const auto meter = [&](size_t task, size_t, std::vector<float>& levels) {
    const Camera& camera = viewpoints[task / kZones.height * viewpoints.size() / views];
    const Frame frame{scene,
                      {},
                      make_lens(camera, scene.model().origin()),
                      {.width = kZones.width, .height = kZones.height, .filter = Filter::kBox}};
    const Rect row{0, int(task % kZones.height), kZones.width, 1};
    Film film(row, Film::Detail::kPixels);
    sample_tile(frame, std::array{SampleRun{row, 0, samples}}, film, {});
    for (int x = 0; x < row.width; ++x) {
      const FilmPixel zone = film.pixel(x, row.y);
      // A sky counts as white, and a black one not at all.
      const bool has_sky = sky_shines && zone.surfaces < 0.9F * float(samples);
      const float reflecting =
          has_sky ? float(samples) : larger(max_of(zone.albedo), 0.1F * zone.surfaces);
      const float level = max_of(zone.light) / reflecting;
      if (level < kInfinity) levels.push_back(level);
    }
  };
  return collect_ranges<float>(views * kZones.height, 1, {}, {}, meter);
}

}  // namespace

float auto_exposure(const Scene& scene, std::span<const Camera> viewpoints) {
  const size_t zones = std::min(viewpoints.size(), kMostViews) * kZones.area();
  std::vector<float> levels;
  for (int samples = kLeastSamples; zones * size_t(samples) <= kMostPaths; samples *= 4) {
    levels = meter_zones(scene, viewpoints, samples);
    const size_t dark = std::erase_if(levels, [](float level) { return level <= 1e-20F; });
    if (dark <= levels.size()) break;
  }
  if (levels.empty()) return 1;
  return smaller(kMedianLevel / quantile(levels, 0.5F), kBrightLevel / quantile(levels, 0.8F));
}

}  // namespace splatlight
