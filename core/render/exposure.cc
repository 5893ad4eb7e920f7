// Meters the light that falls on a scene rather than what it reflects, as a photographer's incident
// meter does, so that a black object stays black and a white one white.
#include "core/base/parallel.h"
#include "core/math/quantile.h"
#include "core/render/tile.h"

namespace splatlight {
namespace {

constexpr size_t kMostViews = 8;
constexpr Rect kZones{0, 0, 10, 8};
constexpr int kSamples = 64;

/// The light at the median, and in all but the brightest fifth, is brought to at most these.
constexpr float kMedianLevel = 0.6F;
constexpr float kBrightLevel = 3;

}  // namespace

float auto_exposure(const Scene& scene, std::span<const Camera> viewpoints) {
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
    sample_tile(frame, std::array{SampleRun{row, 0, kSamples}}, film, {});
    for (int x = 0; x < row.width; ++x) {
      const FilmPixel zone = film.pixel(x, row.y);
      // A sky counts as white, and a black one not at all.
      const bool has_sky = sky_shines && zone.surfaces < 0.9F * kSamples;
      const float reflecting =
          has_sky ? kSamples : larger(max_of(zone.albedo), 0.1F * zone.surfaces);
      const float level = max_of(zone.light) / reflecting;
      if (level > 1e-20F && level < kInfinity) levels.push_back(level);
    }
  };
  std::vector<float> levels = collect_ranges<float>(views * kZones.height, 1, {}, {}, meter);
  if (levels.empty()) return 1;
  return smaller(kMedianLevel / quantile(levels, 0.5F), kBrightLevel / quantile(levels, 0.8F));
}

}  // namespace splatlight
