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

  void add(const FilmPixel& other);
};

/// The surface's diffuse bounce, kept apart from a pixel's light so that like pixels can share it.
struct DiffuseBounce {
  Vec3 position{0};
  Rgb gathered{0};       ///< The light that bounce rays brought.
  Rgb gather_weight{0};  ///< What they would have brought had they all met a radiance of 1.
  Rgb diffuse{0};        ///< The same, had every sample taken that bounce.
};

class Film {
 public:
  /// What it keeps beside each pixel's sums.
  enum class Detail : uint8_t { kNone, kDiffuseBounce, kQuarters };

  Film(const Rect& rect, Detail detail);
  static size_t bytes_per_pixel(Detail detail);

  [[nodiscard]] const Rect& rect() const { return rect_; }

  /// Where a sample goes that was drawn with `u`, in the unit square, from this pixel's filter.
  [[nodiscard]] uint32_t slot(int x, int y, Vec2 u) const {
    const auto pixel = uint32_t(rect_.index(x, y));
    return parts_ == 1 ? pixel : 4 * pixel + uint32_t(u.x >= 0.5F) + 2 * uint32_t(u.y >= 0.5F);
  }
  FilmPixel& at(uint32_t slot) { return slots_[slot]; }
  /// Null unless the film keeps it.
  DiffuseBounce* bounce(uint32_t slot) { return bounces_.empty() ? nullptr : &bounces_[slot]; }

  /// All that a pixel has gathered.
  [[nodiscard]] FilmPixel pixel(int x, int y) const;
  /// The means over `part`, which reads no pixel outside it.
  [[nodiscard]] Picture develop(const Rect& part) const;
  /// With albedo and normal, for the denoiser. A `zoom` of 2 makes a pixel of each quarter.
  /// Where `frame` lies beyond the film, it holds the film's mirror image.
  [[nodiscard]] Picture develop_with_guides(int zoom, const Rect& frame,
                                            const Control& control) const;

 private:
  Rect rect_;
  size_t parts_;
  std::vector<FilmPixel> slots_;
  std::vector<DiffuseBounce> bounces_;
};

}  // namespace splatlight
