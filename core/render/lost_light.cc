#include "core/render/lost_light.h"

#include "core/base/parallel.h"

namespace splatlight {
namespace {

/// Keeps black from being divided by.
constexpr double kBlack = 1e-30;
/// The most that one cell's loss may brighten its surroundings if no other cell has lost any. A
/// lone firefly says little of the mean, and would leave a blot.
constexpr double kMostFromOneCell = 0.05;

double brightness(const glm::dvec3& colour) { return colour.x + colour.y + colour.z + kBlack; }

/// Falls from 1 as they differ, so that a lamp and the wall behind it share no light.
double likeness(double first, double second) {
  constexpr double kHalfAtRatio = 4;
  const double darker = square(kHalfAtRatio * std::min(first, second));
  return darker / (darker + square(first - second));
}

/// The quadratic B-spline's weights for the cell before a pixel's, its own, and the one after.
std::array<double, 3> spline_weights(int pixel) {
  const double t = (pixel % LightCells::kSide + 0.5) / LightCells::kSide;
  return {square(1 - t) / 2, 0.5 + t * (1 - t), square(t) / 2};
}

}  // namespace

LightCells::LightCells(const Picture& picture, const Control& control)
    : grid_{0, 0, (picture.rect.width + kSide - 1) / kSide,
            (picture.rect.height + kSide - 1) / kSide},
      means_(grid_.area()) {
  const Rect pixels{0, 0, picture.rect.width, picture.rect.height};
  const std::vector<Rect> cells = pixels.squares(kSide);
  for_ranges(cells.size(), 64, control, {}, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Rect& cell = cells[i];
      glm::dvec3 sum(0);
      cell.for_each([&](int x, int y) { sum += glm::dvec3(picture.rgba[pixels.index(x, y)]); });
      means_[i] = sum / double(cell.area());
    }
  });
}

Rgb LightCells::gain_at(const LightCells& kept, int x, int y) const {
  const double own = brightness(kept.means_[grid_.index(x, y)]);
  glm::dvec3 all_kept(0);
  glm::dvec3 all_lost(0);
  glm::dvec3 largest_loss(0);
  double losses = 0;
  const Rect near = grid_.overlap(Rect{x, y, 1, 1}.grown(kRadius));
  for (int row = near.y; row < near.y + near.height; ++row) {
    for (int column = near.x; column < near.x + near.width; ++column) {
      const size_t i = grid_.index(column, row);
      const double nearness = 1 - (square(column - x) + square(row - y)) / square(kRadius + 0.9);
      const double weight =
          square(std::max(nearness, 0.)) * likeness(own, brightness(kept.means_[i]));
      const glm::dvec3 lost = weight * (means_[i] - kept.means_[i]);
      all_kept += weight * kept.means_[i];
      all_lost += lost;
      losses += std::max(brightness(lost), 0.);
      if (brightness(lost) > brightness(largest_loss)) largest_loss = lost;
    }
  }
  const double largest = brightness(largest_loss);
  const double credible = std::max(losses - largest, 0.) + kMostFromOneCell * brightness(all_kept);
  all_lost -= largest_loss * std::max(1 - credible / largest, 0.);
  // A channel that is all but black takes no gain from its own rounding.
  return max(1. + all_lost / (all_kept + 1e-3 * brightness(all_kept)), 0.);
}

void LightCells::restore(Picture& denoised, const Control& control) const {
  const LightCells kept(denoised, control);
  std::vector<Rgb> gains(grid_.area());
  for_ranges(size_t(grid_.height), 1, control, {}, [&](size_t row, size_t) {
    for (int x = 0; x < grid_.width; ++x)
      gains[grid_.index(x, int(row))] = gain_at(kept, x, int(row));
  });

  const Rect pixels{0, 0, denoised.rect.width, denoised.rect.height};
  const auto scale_pixel = [&](int x, int y) {
    Vec4& pixel = denoised.rgba[pixels.index(x, y)];
    const glm::dvec3 colour(pixel);
    const std::array across = spline_weights(x);
    const std::array down = spline_weights(y);
    const Rect around = Rect{x / kSide, y / kSide, 1, 1}.grown(1);
    const Rect near = grid_.overlap(around);
    glm::dvec4 sum(0);
    for (int row = near.y; row < near.y + near.height; ++row) {
      for (int column = near.x; column < near.x + near.width; ++column) {
        const size_t i = grid_.index(column, row);
        sum += glm::dvec4(gains[i], 1) *
               (across[size_t(column - around.x)] * down[size_t(row - around.y)] *
                likeness(brightness(colour), brightness(kept.means_[i])));
      }
    }
    pixel = {min(colour * glm::dvec3(sum) / sum.w, double(std::numeric_limits<float>::max())),
             pixel.w};
  };
  for_ranges(size_t(pixels.height), 1, control, {}, [&](size_t row, size_t) {
    for (int x = 0; x < pixels.width; ++x) scale_pixel(x, int(row));
  });
}

}  // namespace splatlight
