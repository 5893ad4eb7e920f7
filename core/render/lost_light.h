// Gives back the light that the denoiser drops. It takes rare bright samples for faults, though
// they may carry much of a room's light.
#pragma once

#include "core/base/control.h"
#include "core/render/picture.h"

namespace splatlight {

/// A picture's mean colours over square cells, which start at its corner.
class LightCells {
 public:
  static constexpr int kSide = 16;
  /// Light is given back within so many cells of where it was lost.
  static constexpr int kRadius = 5;
  /// In pixels beyond a cell, with the neighbours that its gain is blended with.
  static constexpr int kReach = (kRadius + 1) * kSide;

  LightCells(const Picture& picture, const Control& control);

  /// Scales `denoised`, which covers the same pixels, until it holds as much light as these cells.
  /// The factor varies slowly, so it brings back no noise, and blurs no edge or highlight.
  void restore(Picture& denoised, const Control& control) const;

 private:
  /// What `kept` is to be multiplied by around one cell.
  [[nodiscard]] Rgb gain_at(const LightCells& kept, int x, int y) const;

  Rect grid_;
  std::vector<glm::dvec3> means_;
};

}  // namespace splatlight
