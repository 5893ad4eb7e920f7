#include "core/scene/lights/environment.h"

#include "core/base/parallel.h"

namespace splatlight {

namespace {

Vec3 direction_at(float longitude, float polar) {
  const float sine = std::sin(polar);
  return {sine * std::sin(longitude), std::cos(polar), -sine * std::cos(longitude)};
}

}  // namespace

EnvironmentDescription neutral_environment() {
  constexpr uint32_t kHeight = 32;
  const Vec3 key = normalize(Vec3(-0.5F, 0.8F, 0.6F));
  EnvironmentDescription sky{2 * kHeight, kHeight, {}};
  for (uint32_t i = 0; i < sky.width * sky.height; ++i) {
    const Vec2 angles = (Vec2(i % sky.width, i / sky.width) + 0.5F) * (kPi / kHeight);
    const Vec3 direction = direction_at(angles.x - kPi, angles.y);
    sky.pixels.emplace_back(0.7F + 3 * std::pow(saturate(dot(direction, key)), 8.F));
  }
  return sky;
}

Environment::Environment(EnvironmentDescription description) : map_(std::move(description)) {
  for (Rgb& color : map_.pixels) color *= map_.strength;
  map_.rotation = std::remainder(map_.rotation, 2 * kPi);
  if (map_.pixels.size() == 1) return;
  columns_.resize(map_.height);
  std::vector<float> row_weights(map_.height);
  for_ranges(map_.height, 1, {}, {}, [&](size_t row, size_t) {
    // Interpolation spreads a bright pixel over its neighbours, so their weights must share it.
    const int y = int(row);
    const auto down = [&](int x) {
      return mean_of(pixel(x, y - 1) + 6.F * pixel(x, y) + pixel(x, y + 1));
    };
    std::vector<float> weights(map_.width);
    for (int x = 0; x < int(map_.width); ++x) weights[x] = down(x - 1) + 6 * down(x) + down(x + 1);
    columns_[row] = Distribution(weights);
    row_weights[row] =
        columns_[row].total() * std::sin(kPi * (float(y) + 0.5F) / float(map_.height));
  });
  rows_ = Distribution(row_weights);
}

Vec2 Environment::place_of(Vec3 direction) const {
  const float turns = (std::atan2(direction.x, -direction.z) + map_.rotation) / (2 * kPi) + 0.5F;
  return {(turns - std::floor(turns)) * float(map_.width),
          std::acos(std::clamp(direction.y, -1.F, 1.F)) / kPi * float(map_.height)};
}

Rgb Environment::pixel(int x, int y) const {
  const int width = int(map_.width);
  const auto row = size_t(std::clamp(y, 0, int(map_.height) - 1));
  return map_.pixels[row * map_.width + size_t(x < 0 ? x + width : x >= width ? x - width : x)];
}

Rgb Environment::interpolate(Vec2 place) const {
  const glm::ivec2 next(place + 0.5F);
  const Vec2 part = place + 0.5F - Vec2(next);
  return mix(mix(pixel(next.x - 1, next.y - 1), pixel(next.x, next.y - 1), part.x),
             mix(pixel(next.x - 1, next.y), pixel(next.x, next.y), part.x), part.y);
}

Rgb Environment::radiance(Vec3 direction) const {
  return map_.pixels.size() == 1 ? map_.pixels[0] : interpolate(place_of(direction));
}

float Environment::density_of(size_t x, size_t y, float polar_sine) const {
  return rows_.chance(y) * columns_[y].chance(x) * float(map_.pixels.size()) /
         (2 * kPi * kPi * std::max(polar_sine, 1e-6F));
}

LightSample Environment::sample(Vec2 u) const {
  const size_t y = rows_.pick(u.y);
  const size_t x = columns_[y].pick(u.x);
  const Vec2 place = Vec2(x, y) + u;
  const float longitude = (place.x / float(map_.width) - 0.5F) * 2 * kPi - map_.rotation;
  const float polar = place.y / float(map_.height) * kPi;
  const float density = density_of(x, y, std::sin(polar));
  return {.direction = direction_at(longitude, polar),
          .light = interpolate(place) / density,
          .density = density};
}

float Environment::density(Vec3 direction) const {
  if (!is_sampled()) return 0;
  const glm::uvec2 at = min(glm::uvec2(place_of(direction)), {map_.width - 1, map_.height - 1});
  return density_of(at.x, at.y, safe_sqrt(1 - square(direction.y)));
}

}  // namespace splatlight
