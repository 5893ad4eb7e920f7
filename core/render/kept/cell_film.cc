#include "core/render/kept/cell_film.h"

#include "core/render/adaptive.h"

namespace splatlight {
namespace {

/// Filtering leaves traced light about so bright, over its albedo, and this share of its variance.
constexpr float kUsualRadiance = 0.4F;
constexpr float kFilteredVariance = 0.1F;
/// The filter spreads a brighter sample out, so more samples would be wasted on it.
constexpr float kBrightestTraced = 4;

}  // namespace

CellFilm::CellFilm(const Rect& tile, Filter filter, float exposure)
    : tile_(tile),
      reach_(filter == Filter::kTent ? 1 : 0),
      grid_{tile.x, tile.y, tile.width + reach_, tile.height + reach_},
      exposure_(exposure),
      cells_(grid_.area()) {}

Sensor CellFilm::sensor(const Frame& frame) {
  Sensor cells = frame.sensor(Jitter::kBox, 0);
  const float pixel = frame.lens.film_size.y / float(frame.settings.height);
  if (frame.settings.filter == Filter::kTent) cells.lens.film_centre += Vec2(-pixel, pixel) / 2.F;
  return cells;
}

void CellFilm::expose(const SampleBatch& batch) {
  for (size_t i = 0; i < batch.pixels.size; ++i) {
    const FilmPixel& kept = batch.sums[i];
    const FilmPixel& traced = batch.set_apart(i);
    if (kept.samples == 0) continue;
    Cell& cell = cells_[grid_.index(int(batch.pixels[i].x), int(batch.pixels[i].y))];
    const Vec2 to = batch.places[i] * float(reach_);
    const Vec4 weights =
        Vec4(1 - to.x, to.x, 1 - to.x, to.x) * Vec4(1 - to.y, 1 - to.y, to.y, to.y);
    const Vec4 rgba(kept.light, 1 - kept.missed);
    const Vec4 seen(kept.light * exposure_ + traced.albedo * kUsualRadiance, kept.missed);
    for (int corner = 0; corner < 4; ++corner) cell.kept[size_t(corner)] += rgba * weights[corner];
    cell.weights += weights;
    cell.seen += seen;
    cell.seen_squared += dot(seen, seen);
    cell.rays += batch.rays[i];
    ++cell.samples;
    if (traced.surfaces == 0) continue;

    if (cell.traced == kNone) {
      cell.traced = uint32_t(traced_.size());
      traced_.emplace_back();
    }
    const float brightness = mean_of(traced.light);
    cell.traced_squared += square(smaller(brightness * exposure_, kBrightestTraced));
    const TracedLight sample{traced.light, traced.albedo, traced.normal, square(brightness),
                             square(mean_of(traced.albedo))};
    for (int corner = 0; corner < 4; ++corner)
      traced_[cell.traced][size_t(corner)].add(sample, weights[corner]);
  }
}

float CellFilm::variance(size_t cell) const {
  const Cell& sums = cells_[cell];
  const Vec4 mean = sums.seen / larger(sums.samples, 1);
  const float kept = (sums.seen_squared - dot(sums.seen, mean)) / 3;
  return (kept + kFilteredVariance * sums.traced_squared) / larger(sums.samples - 1, 1) /
         (square(mean_of(Rgb(mean))) + square(kDarkLevel));
}

void CellFilm::develop(Picture& picture, std::span<TracedLight> traced) const {
  tile_.for_each([&](int x, int y) {
    const auto cell_at = [&](int corner) -> const Cell& {
      return cells_[grid_.index(x + reach_ * (1 - corner % 2), y + reach_ * (1 - corner / 2))];
    };
    Vec4 kept(0);
    float weight = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const float share = 1 / larger(cell_at(corner).samples, 1);
      kept += cell_at(corner).kept[size_t(corner)] * share;
      weight += cell_at(corner).weights[corner] * share;
    }
    if (weight == 0) return;
    const size_t i = picture.rect.index(x, y);
    picture.rgba[i] = {smaller(Rgb(kept) / weight, Rgb(std::numeric_limits<float>::max())),
                       saturate(kept.w / weight)};
    for (int corner = 0; corner < 4; ++corner) {
      const Cell& cell = cell_at(corner);
      if (cell.traced != kNone)
        traced[i].add(traced_[cell.traced][size_t(corner)], 1 / (cell.samples * weight));
    }
  });
}

}  // namespace splatlight
