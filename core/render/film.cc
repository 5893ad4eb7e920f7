#include "core/render/film.h"

#include "core/base/parallel.h"

namespace splatlight {
namespace {

Rgb finite_or_black(Rgb color) {
  return std::isfinite(color.x + color.y + color.z) ? max(color, 0.F) : Rgb(0);
}

Vec4 rgba_of(const FilmPixel& sums) {
  return {finite_or_black(sums.light / sums.samples), 1 - sums.missed / sums.samples};
}

/// Folds a coordinate back into the `size` that start at `first`.
int mirrored(int at, int first, int size) {
  const int last = first + size - 1;
  return std::clamp(at < first ? 2 * first - at : at > last ? 2 * last - at : at, first, last);
}

}  // namespace

void FilmPixel::add(const FilmPixel& other) {
  light += other.light;
  albedo += other.albedo;
  normal += other.normal;
  samples += other.samples;
  missed += other.missed;
  surfaces += other.surfaces;
}

Film::Film(const Rect& rect, Detail detail)
    : rect_(rect),
      parts_(detail == Detail::kQuarters ? 4 : 1),
      slots_(parts_ * rect.area()),
      bounces_(detail == Detail::kDiffuseBounce ? rect.area() : 0) {}

size_t Film::bytes_per_pixel(Detail detail) {
  if (detail == Detail::kQuarters) return 4 * sizeof(FilmPixel);
  return sizeof(FilmPixel) + (detail == Detail::kDiffuseBounce ? sizeof(DiffuseBounce) : 0);
}

FilmPixel Film::pixel(int x, int y) const {
  const size_t index = rect_.index(x, y);
  FilmPixel sums = slots_[parts_ * index];
  for (size_t part = 1; part < parts_; ++part) sums.add(slots_[parts_ * index + part]);
  if (!bounces_.empty()) sums.light += bounces_[index].gathered;
  return sums;
}

Picture Film::develop(const Rect& part) const {
  Picture picture{.rect = part};
  picture.rgba.reserve(part.area());
  for (int y = part.y; y < part.y + part.height; ++y) {
    for (int x = part.x; x < part.x + part.width; ++x) picture.rgba.push_back(rgba_of(pixel(x, y)));
  }
  return picture;
}

Picture Film::develop_with_guides(int zoom, const Rect& frame, const Control& control) const {
  Picture picture{.rect = frame};
  picture.rgba.resize(frame.area());
  picture.albedo.resize(frame.area());
  picture.normal.resize(frame.area());
  const Rect own = rect_.zoomed(zoom);
  for_ranges(size_t(frame.height), 1, control, {}, [&](size_t row, size_t) {
    const int y = mirrored(frame.y + int(row), own.y, own.height);
    for (int column = 0; column < frame.width; ++column) {
      const int x = mirrored(frame.x + column, own.x, own.width);
      const FilmPixel sums =
          zoom == 1 ? pixel(x, y) : slots_[slot(x / 2, y / 2, Vec2(x % 2, y % 2))];
      const size_t i = row * size_t(frame.width) + size_t(column);
      picture.rgba[i] = rgba_of(sums);
      picture.albedo[i] = min(finite_or_black(sums.albedo / sums.samples), 1.F);
      picture.normal[i] = sums.normal / sums.samples;
    }
  });
  return picture;
}

}  // namespace splatlight
