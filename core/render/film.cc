#include "core/render/film.h"

#include "core/base/parallel.h"

namespace splatlight {
namespace {

/// Of no samples too, since all of a pixel's may have been dropped.
auto mean(auto sum, const FilmPixel& sums) { return sum / larger(sums.samples, 1); }

Vec4 rgba_of(const FilmPixel& sums) {
  return {clamp(mean(sums.light, sums), 0.F, std::numeric_limits<float>::max()),
          saturate(1 - mean(sums.missed, sums))};
}

}  // namespace

Film::Film(const Rect& rect, Detail detail)
    : rect_(rect), parts_(detail == Detail::kQuarters ? 4 : 1), slots_(parts_ * rect.area()) {}

size_t Film::bytes_per_pixel(Detail detail) {
  return (detail == Detail::kQuarters ? 4 : 1) * sizeof(FilmPixel);
}

FilmPixel Film::pixel(int x, int y) const {
  const size_t index = rect_.index(x, y);
  FilmPixel sums = slots_[parts_ * index];
  for (size_t part = 1; part < parts_; ++part) sums.add(slots_[parts_ * index + part]);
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

Picture Film::develop_with_features(int zoom, const Rect& extent, const Control& control) const {
  Picture picture{.rect = extent};
  picture.rgba.resize(extent.area());
  picture.albedo.resize(extent.area());
  picture.normal.resize(extent.area());
  const Rect own = rect_.zoomed(zoom);
  for_ranges(size_t(own.height), 1, control, {}, [&](size_t row, size_t) {
    const int y = own.y + int(row);
    for (int x = own.x; x < own.x + own.width; ++x) {
      const FilmPixel sums =
          zoom == 1 ? pixel(x, y)
                    : slots_[4 * rect_.index(x >> 1, y >> 1) + size_t((x & 1) + (y & 1) * 2)];
      const size_t i = extent.index(x, y);
      picture.rgba[i] = rgba_of(sums);
      picture.albedo[i] = clamp(mean(sums.albedo, sums), 0.F, 1.F);
      picture.normal[i] = mean(sums.normal, sums);
    }
  });
  picture.mirror_around(own);
  return picture;
}

}  // namespace splatlight
