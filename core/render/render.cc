#include "core/render/render.h"

#include <atomic>

#include "core/base/stopwatch.h"
#include "core/render/denoiser.h"
#include "core/render/layers.h"
#include "core/render/need.h"
#include "core/render/pilot.h"
#include "core/render/plan.h"
#include "core/render/sharing.h"

namespace splatlight {
namespace {

Film::Detail film_detail(const RenderPlan& plan) {
  if (plan.shares_light) return Film::Detail::kDiffuseBounce;
  return plan.may_enlarge ? Film::Detail::kQuarters : Film::Detail::kNone;
}

/// Takes a tile from `first` up to `end` samples for a pixel of usual need.
void sample_by_need(const Shot& shot, const Rect& tile, int first, int end, Needs& needs,
                    Film& film) {
  std::vector<SampleRun> runs;
  for (const Rect& block : tile.squares(Needs::kBlock)) {
    runs.push_back({block, needs.samples(block, first), needs.samples(block, end)});
  }
  sample_tile(shot, runs, film);
  for (const SampleRun& run : runs) needs.watch(film, run.pixels, end);
}

/// Returns the samples that a pixel of usual need took.
int expose(const Shot& shot, const RenderPlan& plan, float exposure, Film& film,
           const Stopwatch& stopwatch, const Control& control, const TileSink& on_preview) {
  constexpr size_t kTilesInReport = 32;
  const std::vector<Rect> tiles = plan.area.squares(RenderPlan::kTile);
  Needs needs(plan.adaptive ? plan.area : Rect{}, exposure);
  int done = 0;
  while (const int pass = plan.next_pass(done, stopwatch.seconds())) {
    std::atomic<size_t> finished = 0;
    for_ranges(tiles.size(), 1, control, {}, [&](size_t i, size_t) {
      if (plan.adaptive) {
        sample_by_need(shot, tiles[i], done, done + pass, needs, film);
      } else {
        sample_tile(shot, std::array{SampleRun{tiles[i], done, done + pass}}, film);
      }
      const Rect shown = tiles[i].overlap(plan.region);
      if (on_preview && shown.area() > 0) on_preview(film.develop(shown));
      const size_t count = ++finished;
      if (count % kTilesInReport != 0 && count < tiles.size()) return;
      const double by_samples = (done + pass * double(count) / double(tiles.size())) / plan.samples;
      const double by_time = plan.seconds > 0 ? stopwatch.seconds() / plan.seconds : 0;
      control.report("render", saturate(float(std::max(by_samples, by_time))));
    });
    done += pass;
  }
  return done;
}

int mean_samples(const Film& film, const Rect& region) {
  double sum = 0;
  for (int y = region.y; y < region.y + region.height; ++y) {
    for (int x = region.x; x < region.x + region.width; ++x) sum += film.pixel(x, y).samples;
  }
  return int(std::lround(sum / double(region.area())));
}

}  // namespace

size_t estimate_render_bytes(const RenderSettings& settings) {
  const RenderPlan plan(settings);
  const size_t pixels = denoiser_frame(plan.area.zoomed(plan.may_enlarge ? 2 : 1)).area();
  const size_t planes = sizeof(Vec4) + 2 * sizeof(Vec3);
  const size_t sampling = plan.area.area() * Film::bytes_per_pixel(film_detail(plan)) +
                          pixels * planes + estimate_guide_bytes(plan.pilot_paths);
  const size_t denoising =
      pixels * 2 * planes + std::min(pixels * 1300, denoiser_megabytes(pixels) << 20);
  return plan.denoised ? std::max(sampling, denoising + (size_t{24} << 20)) : sampling;
}

Rendered render(const Scene& scene, const SplatSet* splats, const Camera& camera,
                const RenderSettings& settings, const Control& control,
                const TileSink& on_preview) {
  const Stopwatch stopwatch;
  const RenderPlan plan(settings);
  Camera view = camera;
  view.aspect = float(settings.width) / float(settings.height);
  const float exposure = plan.denoised ? auto_exposure(scene, {&view, 1}) : 1;
  Shot shot{scene, SplatUse::plan(scene, splats, view, settings.mode),
            Lens(view, scene.model().origin(), view.aspect), settings};
  shot.guide = learn_guide(shot, plan.pilot_paths, control);

  Rendered result;
  Picture& picture = result.picture;
  int zoom = 1;
  {
    Film film(plan.area, film_detail(plan));
    const int usual = expose(shot, plan, exposure, film, stopwatch, control, on_preview);
    result.samples = mean_samples(film, plan.region);
    if (plan.may_enlarge && usual >= RenderPlan::kSamplesToEnlarge) zoom = 2;
    if (plan.shares_light) {
      share_diffuse_light(film, size_t(settings.width) * size_t(settings.height), usual, control);
    }
    picture = plan.denoised
                  ? film.develop_with_guides(zoom, denoiser_frame(plan.area.zoomed(zoom)), control)
                  : film.develop(plan.area);
  }
  if (plan.denoised) {
    const Stopwatch denoising;
    denoise(picture, exposure, settings.quality, control);
    picture.albedo = picture.normal = {};
    if (zoom == 2) picture = picture.halve();
    result.denoise_seconds = denoising.seconds();
  }
  picture = picture.crop(plan.region);
  if (settings.layers) fill_layers(shot, picture, control);
  result.render_seconds = stopwatch.seconds() - result.denoise_seconds;
  return result;
}

}  // namespace splatlight
