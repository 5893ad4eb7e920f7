#include "core/render/render.h"

#include <atomic>
#include <bit>

#include "core/math/stopwatch.h"
#include "core/render/denoiser.h"
#include "core/render/layers.h"

namespace splatlight {
namespace {

/// Tiles lie on one grid whatever the region, since a tile's paths are traced together.
constexpr int kTile = 32;
constexpr int kMostSamplesInPass = 64;
constexpr int kMostTimedSamples = 1 << 20;

bool is_denoised(const RenderSettings& settings) { return settings.denoise && has_denoiser(); }

/// The denoiser shares light better itself, and takes shared noise for detail.
bool shares_light(const RenderSettings& settings) {
  return settings.mode != Mode::kExact && !is_denoised(settings);
}

/// In pixels. It balances the noise that sharing removes against the detail that it blurs, and
/// falls to nothing as samples grow.
float sharing_radius(const RenderSettings& settings, int samples) {
  const float pixels = float(settings.width) * float(settings.height);
  return 0.39F * std::pow(pixels / float(samples), 0.25F);
}

int sample_count(const RenderSettings& settings) {
  if (settings.samples > 0) return settings.samples;
  if (settings.seconds > 0) return kMostTimedSamples;
  constexpr std::array kDenoised{4, 32, 192};
  return kDenoised[size_t(settings.quality)] * (is_denoised(settings) ? 1 : 8) *
         (settings.mode == Mode::kExact ? 2 : 1);
}

Rect region_of(const RenderSettings& settings) {
  return settings.region.value_or(Rect{0, 0, settings.width, settings.height});
}

/// The whole tiles that the region's pixels depend on.
Rect work_area(const RenderSettings& settings) {
  const Rect region = region_of(settings);
  const int margin = is_denoised(settings)    ? kDenoiserMargin
                     : shares_light(settings) ? Film::kSharingReach
                                              : 0;
  const auto before = [&](int edge) { return std::max(edge - margin, 0) / kTile * kTile; };
  const auto after = [&](int edge, int size) {
    return std::min((edge + margin + kTile - 1) / kTile * kTile, size);
  };
  const int x = before(region.x);
  const int y = before(region.y);
  return {x, y, after(region.x + region.width, settings.width) - x,
          after(region.y + region.height, settings.height) - y};
}

Rect overlap(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(std::min(a.x + a.width, b.x + b.width) - x, 0),
          std::max(std::min(a.y + a.height, b.y + b.height) - y, 0)};
}

/// How many samples the next pass takes after `done`; 0 ends the picture.
int next_pass(const RenderSettings& settings, int done, double elapsed) {
  const int left = std::min(sample_count(settings) - done, kMostSamplesInPass);
  if (settings.seconds <= 0) return std::min(left, std::max(done, 16));
  if (done == 0) return 1;
  const double affordable = (settings.seconds - elapsed) / (elapsed / done);
  return std::min(
      {left, done, int(std::bit_floor(unsigned(std::clamp(affordable + 0.5, 0., 64.))))});
}

/// Returns the samples taken.
int expose(const Shot& shot, Film& film, const Control& control, const TileSink& on_preview) {
  const RenderSettings& settings = shot.settings;
  const Rect& area = film.rect();
  const int columns = (area.width + kTile - 1) / kTile;
  const int tiles = columns * ((area.height + kTile - 1) / kTile);
  const Stopwatch stopwatch;
  int done = 0;
  while (const int pass = next_pass(settings, done, stopwatch.seconds())) {
    std::atomic<int> finished = 0;
    for_ranges(size_t(tiles), 1, control, {}, [&](size_t i, size_t) {
      const Rect tile = overlap(area, {area.x + int(i) % columns * kTile,
                                       area.y + int(i) / columns * kTile, kTile, kTile});
      sample_tile(shot, tile, done, done + pass, film);
      const Rect shown = overlap(tile, region_of(settings));
      if (on_preview && shown.area() > 0) on_preview(film.develop(shown, done + pass));
      const int count = ++finished;
      if (count % columns != 0) return;
      const double by_samples = (done + double(pass) * count / tiles) / sample_count(settings);
      const double by_time = settings.seconds > 0 ? stopwatch.seconds() / settings.seconds : 0;
      control.report("render", saturate(float(std::max(by_samples, by_time))));
    });
    done += pass;
  }
  return done;
}

}  // namespace

size_t estimate_render_bytes(const RenderSettings& settings) {
  const size_t pixels = work_area(settings).area();
  const size_t planes = sizeof(Vec4) + 2 * sizeof(Vec3);
  const size_t sampling = pixels * (sizeof(FilmPixel) + planes);
  const size_t denoising = pixels * 2 * planes + std::min(pixels * 1300, kDenoiserMegabytes << 20);
  return is_denoised(settings) ? std::max(sampling, denoising + (size_t{24} << 20)) : sampling;
}

Rendered render(const Scene& scene, const SplatSet* splats, const Camera& camera,
                const RenderSettings& settings, const Control& control,
                const TileSink& on_preview) {
  const Stopwatch stopwatch;
  Camera view = camera;
  view.aspect = float(settings.width) / float(settings.height);
  const Shot shot{scene, SplatUse::plan(scene, splats, view, settings.mode),
                  Lens(view, scene.model().origin(), view.aspect), settings,
                  shares_light(settings)};
  Rendered result;
  Picture& picture = result.picture;
  {
    Film film(work_area(settings));
    result.samples = expose(shot, film, control, on_preview);
    if (shot.shares_diffuse_light)
      film.share_diffuse_light(sharing_radius(settings, result.samples), control);
    picture = is_denoised(settings) ? film.develop_with_guides(result.samples)
                                    : film.develop(film.rect(), result.samples);
  }
  if (is_denoised(settings)) {
    const Stopwatch denoising;
    denoise(picture, 0.5F * auto_exposure(scene, {&view, 1}), settings.quality, control);
    picture.albedo = picture.normal = {};
    result.denoise_seconds = denoising.seconds();
  }
  if (settings.region) picture = picture.crop(*settings.region);
  if (settings.layers) fill_layers(shot, picture, control);
  result.render_seconds = stopwatch.seconds() - result.denoise_seconds;
  return result;
}

}  // namespace splatlight
