#include "core/scene/environment.h"

#include "core/base/parallel.h"

namespace splatlight {

EnvironmentDescription neutral_environment() {
  constexpr uint32_t kHeight = 32;
  const Vec3 key = normalize(Vec3(-0.5F, 0.8F, 0.6F));
  EnvironmentDescription sky{2 * kHeight, kHeight, {}};
  for (uint32_t i = 0; i < sky.width * sky.height; ++i) {
    const Vec2 place = (Vec2(i % sky.width, i / sky.width) + 0.5F) / Vec2(sky.width, sky.height);
    sky.pixels.emplace_back(
        0.7F + 3 * std::pow(saturate(dot(equirectangular_direction(place), key)), 8.F));
  }
  return sky;
}

Environment::Environment(EnvironmentDescription description)
    : width_(description.width),
      height_(description.height),
      turns_(std::remainder(description.rotation / (2 * kPi), 1.F)),
      pixels_(description.pixels.begin(), description.pixels.end()) {
  description.pixels = std::vector<Rgb>();
  for (Rgb& color : pixels_) color *= description.strength;
  if (pixels_.size() == 1) return;

  columns_.resize(size_t{height_} * (width_ + 1));
  std::vector<float> row_weights(height_);
  for_ranges(height_, 1, {}, {}, [&](size_t y, size_t) {
    // Interpolation spreads a bright pixel over its neighbours, so their weights must share it.
    const auto row = [&](size_t index) {
      return &pixels_[std::min<size_t>(index, height_ - 1) * width_];
    };
    const auto down = [&](size_t x) {
      x %= width_;
      return mean_of(row(std::max<size_t>(y, 1) - 1)[x] + 6.F * row(y)[x] + row(y + 1)[x]);
    };
    std::vector<float> weights(width_);
    for (size_t x = 0; x < width_; ++x)
      weights[x] = down(x + width_ - 1) + 6 * down(x) + down(x + 1);
    FlatVector<float> steps;
    row_weights[y] =
        append_distribution(weights, steps) * std::sin(kPi * (float(y) + 0.5F) / float(height_));
    std::copy(steps.begin(), steps.end(), &columns_[y * steps.size()]);
  });
  if (!(append_distribution(row_weights, rows_) > 0)) rows_.clear();
}

}  // namespace splatlight
