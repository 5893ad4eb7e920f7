// Sums of samples, and the pixels that they give.
#pragma once

#include "core/base/control.h"
#include "core/render/picture.h"

namespace splatlight {

/// Sums over a pixel's samples. The surface is the first that does not show another sharply.
struct FilmPixel {
  Rgb light{0};
  Rgb albedo{0};
  Vec3 normal{0};
  float samples = 0;
  float missed = 0;    ///< Camera rays that met nothing.
  float surfaces = 0;  ///< Samples that found the surface.

  void add(const FilmPixel& other) {
    light += other.light;
    albedo += other.albedo;
    normal += other.normal;
    samples += other.samples;
    missed += other.missed;
    surfaces += other.surfaces;
  }
};

class Film {
 public:
  /// What it keeps sums for.
  enum class Detail : uint8_t { kPixels, kQuarters };

  Film(const Rect& rect, Detail detail);
  static size_t bytes_per_pixel(Detail detail);

  [[nodiscard]] const Rect& rect() const { return rect_; }

  /// For the samples from one quarter of a pixel's filter, counted row by row.
  FilmPixel& at(int x, int y, uint32_t quarter) {
    return slots_[parts_ * rect_.index(x, y) + (quarter & (parts_ - 1))];
  }

  /// All that a pixel has gathered.
  [[nodiscard]] FilmPixel pixel(int x, int y) const;
  /// The means over `part`, which reads no pixel outside it.
  [[nodiscard]] Picture develop(const Rect& part) const;
  /// With albedo and normal, for the denoiser. A `zoom` of 2 makes a pixel of each quarter.
  /// Where `extent` lies beyond the film, it holds the film's mirror image.
  [[nodiscard]] Picture develop_with_features(int zoom, const Rect& extent,
                                              const Control& control) const;

 private:
  Rect rect_;
  size_t parts_;
  std::vector<FilmPixel> slots_;
};

}  // namespace splatlight
