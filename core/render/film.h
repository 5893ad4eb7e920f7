// Sums of samples, and the pixels that they give.
#pragma once

#include "core/math/control.h"
#include "core/render/picture.h"

namespace splatlight {

/// Sums over a pixel's samples. The surface is the first that does not show another sharply.
struct FilmPixel {
  Rgb light{0};      ///< All but `gathered`.
  float missed = 0;  ///< Camera rays that met nothing.
  Rgb albedo{0};
  Vec3 normal{0};
  Vec3 position{0};
  float surfaces = 0;  ///< Samples that found the surface.

  // The surface's diffuse bounce is kept apart when like pixels share it.
  Rgb gathered{0};       ///< The light that bounce rays brought.
  Rgb gather_weight{0};  ///< What they would have brought had they all met a radiance of 1.
  Rgb diffuse{0};        ///< The same, had every sample taken that bounce.
};

class Film {
 public:
  explicit Film(const Rect& rect) : rect_(rect), pixels_(rect.area()) {}

  [[nodiscard]] const Rect& rect() const { return rect_; }
  FilmPixel& at(int x, int y) { return pixels_[rect_.index(x, y)]; }
  [[nodiscard]] const FilmPixel& at(int x, int y) const { return pixels_[rect_.index(x, y)]; }

  /// The mean of `samples` samples over `part`, which reads no pixel outside it.
  [[nodiscard]] Picture develop(const Rect& part, int samples) const;
  /// The same with albedo and normal, for the denoiser.
  [[nodiscard]] Picture develop_with_guides(int samples) const;

  /// How far `share_diffuse_light` looks.
  static constexpr int kSharingReach = 4;
  /// Bounce light is smooth, so each pixel takes the mean of what like pixels within `radius`
  /// gathered.
  void share_diffuse_light(float radius, const Control& control);

 private:
  Rect rect_;
  std::vector<FilmPixel> pixels_;
};

}  // namespace splatlight
