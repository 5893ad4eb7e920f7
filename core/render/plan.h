// What a render's settings come to: which pixels, how many samples, and what is done with them.
#pragma once

#include "core/render/render.h"

namespace splatlight {

struct RenderPlan {
  static constexpr int kTile = 32;
  /// Blocks lie on one grid whatever the region, since a block's paths are traced together.
  static constexpr int kBlock = 8;
  /// From so many samples on, a picture is denoised at twice its size. The denoiser then keeps
  /// thin things and fine textures, which gains more than twice the samples would.
  static constexpr int kSamplesToEnlarge = 16;

  explicit RenderPlan(const RenderSettings& settings,
                      Camera::Projection projection = Camera::Projection::kPerspective);

  /// The area in tasks of whole blocks. They are smaller in a small area, to keep all cores busy.
  [[nodiscard]] std::vector<Rect> tiles() const;
  /// How many samples the next pass takes after `done`; 0 ends the picture.
  [[nodiscard]] int next_pass(int done, double elapsed) const;

  bool denoised;
  /// Pixels take more or fewer samples as they need. A count that was asked for is kept to, and so
  /// is exact mode's, which choosing by the samples themselves would bias.
  bool adaptive;
  int samples;  ///< For a pixel of usual need. The most, if time is the limit.
  double seconds;
  bool may_enlarge;
  size_t pilot_paths;
  Rect region;
  /// The whole blocks that the region's pixels depend on. In a panorama it may reach beyond the
  /// sides, where the picture repeats.
  Rect area;
};

}  // namespace splatlight
