#include "core/render/kept/kept_picture.h"

#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/render/aovs.h"
#include "core/render/kept/cell_film.h"
#include "core/render/kept/effort.h"

namespace splatlight {
namespace {

/// Tiles lie on one grid whatever the region, since a cell's need depends on its neighbours'.
constexpr int kTile = 32;

/// Takes kept light where there is some, and leaves the rest to the splats.
class KeptTermination : public SplatTermination {
 public:
  KeptTermination(const Frame& frame, const KeptLightView& kept)
      : SplatTermination(frame.scene, frame.splats), scene_(frame.scene), kept_(kept) {}

  void before_shading(Queues& queues) override {
    const size_t count = queues.points.size;
    queues.next_points.reserve(kLobes.size() * count);
    queues.features.reserve(kLobes.size() * count);
    queues.contributions.reserve(count);
    queues.shadow_rays.reserve(count);
    scene_.tracer().stages().recall(scene_.view(), kept_, queues);
    std::swap(queues.points, queues.next_points);
    queues.next_points.clear();
    SplatTermination::before_shading(queues);
  }

 private:
  const Scene& scene_;
  const KeptLightView& kept_;
};

/// The variance that each cell is sampled for. A few samples can all miss a thin thing, so cells
/// take after their neighbours.
std::vector<float> feared_variances(const CellFilm& film, float negligible) {
  constexpr float kFromNeighbour = 0.15F;
  const Rect& cells = film.cells();
  std::vector<float> feared(cells.area());
  cells.for_each([&](int x, int y) {
    const float variance = film.variance(cells.index(x, y));
    if (!(variance > negligible)) return;
    cells.overlap(Rect{x, y, 1, 1}.grown(1)).for_each([&](int column, int row) {
      float& near = feared[cells.index(column, row)];
      near = larger(near, column == x && row == y ? variance : kFromNeighbour * variance);
    });
  });
  return feared;
}

/// Doubles each cell's samples while that gains enough for what they cost.
void sample_by_need(const Effort& effort, const CellFilm& film, PixelSampler& sampler) {
  /// Of a bounce, over that of a camera ray.
  constexpr float kBounceCost = 1.2F;
  // The squared error of stratified samples over an edge falls with this power of their number.
  const auto allowed = [&](int samples) {
    return effort.error * float(samples) * sqrt(float(samples));
  };
  const Rect& cells = film.cells();
  std::vector<int> taken(cells.area(), effort.least_samples);
  cells.for_each([&](int x, int y) { sampler.add(x, y, 0, effort.least_samples); });
  for (bool sampling = true; sampling;) {
    sampler.flush();
    sampling = false;
    const std::vector<float> feared = feared_variances(film, allowed(effort.least_samples));
    cells.for_each([&](int x, int y) {
      const size_t i = cells.index(x, y);
      if (feared[i] == 0 || taken[i] >= effort.most_samples) return;
      if (feared[i] <= allowed(taken[i]) * (1 + kBounceCost * larger(film.rays(i) - 1, 0))) return;
      sampler.add(x, y, taken[i], 2 * taken[i]);
      taken[i] *= 2;
      sampling = true;
    });
  }
}

Rect region_of(const RenderSettings& settings) {
  return settings.region.value_or(Rect{0, 0, settings.width, settings.height});
}

/// The whole tiles that the region's pixels depend on.
Rect area_of(const RenderSettings& settings) {
  return region_of(settings)
      .grown(kTracedLightReach)
      .snapped(kTile)
      .overlap({0, 0, settings.width, settings.height});
}

}  // namespace

size_t estimate_kept_picture_bytes(const RenderSettings& settings) {
  return area_of(settings).area() * (sizeof(Vec4) + kTracedLightBytes) + (size_t{8} << 20);
}

Rendered render_kept(const Scene& scene, const SplatSet& splats,
                     std::span<const WeightedLight> keys, const Camera& camera,
                     const RenderSettings& settings, const Control& control,
                     const TileSink& on_preview) {
  const Stopwatch stopwatch;
  Camera view = camera;
  view.aspect = float(settings.width) / float(settings.height);
  const KeyLight& nearest = *keys.front().light;
  const Frame frame{scene, SplatUse::plan(scene, &splats, view, Mode::kSplats),
                    make_lens(view, scene.model().origin()), settings, nearest.guide};
  FlatVector<KeptLightView::Key> lights;
  for (const auto& [light, weight] : keys) lights.push_back({light->view, weight});
  const float pixel = frame.lens.film_size.y / float(settings.height);
  const KeptLightView kept{lights, pixel, !keeps_sunlight(scene), SampleBatch::kApart};
  const Sensor cells = CellFilm::sensor(frame);
  Effort effort = effort_for(settings.quality);
  // A box's pixels share no samples.
  if (settings.filter == Filter::kBox) effort.error /= 3;

  const Rect area = area_of(settings);
  const std::vector<Rect> tiles = area.squares(kTile);
  Picture picture{.rect = area, .rgba = std::vector<Vec4>(area.area())};
  std::vector<TracedLight> traced(area.area());
  CounterSum counters;
  for_ranges(tiles.size(), 1, control, "render", [&](size_t i, size_t) {
    CellFilm film(tiles[i], settings.filter, nearest.exposure);
    KeptTermination termination(frame, kept);
    PixelSampler sampler(scene, frame.path_options(), termination, control,
                         [&](const SampleBatch& batch) { film.expose(batch); });
    sampler.aim(cells);
    sample_by_need(effort, film, sampler);
    counters.add(sampler.counters());
    film.develop(picture, traced);
    const Rect shown = tiles[i].overlap(region_of(settings));
    if (on_preview && shown.area() > 0) on_preview(picture.crop(shown));
  });
  add_filtered(traced, picture, control);
  picture.clear_uncovered();

  Rendered result{.picture = picture.crop(region_of(settings)), .counters = counters.total()};
  if (settings.layers) fill_aovs(frame, result.picture, control);
  result.samples = int(std::lround(double(result.counters.paths) / double(area.area())));
  result.render_seconds = stopwatch.seconds();
  return result;
}

}  // namespace splatlight
