// The sums of one tile's samples, in a picture made from kept light.
#pragma once

#include "core/render/kept/traced_light.h"
#include "core/render/pixel_sampler.h"
#include "core/render/tile.h"

namespace splatlight {

/// With the tent filter, a *cell* is the square between four pixels' centres, numbered as the pixel
/// to its lower right. Each of its samples counts for all four, which is worth about twice as many
/// samples of their own. With the box filter, a cell is a pixel.
class CellFilm {
 public:
  /// `exposure` brings the picture to a usual brightness.
  CellFilm(const Rect& tile, Filter filter, float exposure);

  /// The one whose pixels are cells.
  static Sensor sensor(const Frame& frame);

  [[nodiscard]] const Rect& cells() const { return grid_; }
  /// Its pixels are cells, and the samples that it sets apart are the traced light.
  void expose(const SampleBatch& batch);

  /// The relative variance of one of a cell's samples, as it will be seen.
  [[nodiscard]] float variance(size_t cell) const;
  /// What one costs, in rays.
  [[nodiscard]] float rays(size_t cell) const {
    return float(cells_[cell].rays) / larger(cells_[cell].samples, 1);
  }

  /// Writes the tile's pixels: the kept light to `picture`, the rest to `traced`, which covers the
  /// same pixels.
  void develop(Picture& picture, std::span<TracedLight> traced) const;

 private:
  struct Cell {
    std::array<Vec4, 4> kept{};  ///< For each corner: light and alpha.
    Vec4 weights{0};
    Vec4 seen{0};
    float seen_squared = 0, traced_squared = 0;
    float samples = 0;
    uint32_t rays = 0;
    uint32_t traced = kNone;  ///< In `traced_`: most cells trace nothing.
  };

  Rect tile_;
  int reach_;  ///< Of the cells, beyond the tile.
  Rect grid_;
  float exposure_;
  std::vector<Cell> cells_;
  std::vector<std::array<TracedLight, 4>> traced_;
};

}  // namespace splatlight
