#include "core/render/adaptive.h"

namespace splatlight {
namespace {

constexpr float kLeastNeed = 0.2F;
constexpr float kMostNeed = 5;
constexpr float kMostContrast = 0.2F;

float brightness(const FilmPixel& pixel) { return mean_of(pixel.light) / pixel.samples; }

/// How much two neighbours differ in shape and colour.
float contrast(const FilmPixel& a, const FilmPixel& b) {
  const auto tone = [](const FilmPixel& it) { return mean_of(it.albedo) / it.samples + 0.05F; };
  return shape_contrast(a.normal / a.samples, b.normal / a.samples) +
         smaller(square(tone(a) - tone(b)) / (tone(a) * tone(b)), kMostContrast);
}

}  // namespace

float shape_contrast(Vec3 normal, Vec3 other) {
  return smaller(length_squared(normal - other), kMostContrast);
}

float sample_need(float variance, float detail) {
  // Shadows and reflections are detail too, even on a plain wall.
  constexpr float kPlainDetail = 0.008F;
  constexpr float kUsualTrouble = 0.032F;
  const float trouble = variance * (detail + kPlainDetail);
  // In this order, what is not a number gets the least.
  return smaller(larger(std::pow(trouble / kUsualTrouble, 0.45F), kLeastNeed), kMostNeed);
}

AdaptiveSampler::AdaptiveSampler(const Rect& area, float exposure)
    : dark_(kDarkLevel / exposure),
      blocks_{area.x / kBlock, area.y / kBlock, (area.width + kBlock - 1) / kBlock,
              (area.height + kBlock - 1) / kBlock},
      needs_(blocks_.area(), 1),
      first_halves_(area.area(), -1) {}

void AdaptiveSampler::watch(const Film& film, const Rect& block, int samples) {
  const bool has_half = first_halves_[film.rect().index(block.x, block.y)] >= 0;
  if (samples == kProbeSamples && has_half) needs_[index(block)] = judge(film, block);
  if (samples != kProbeSamples / 2) return;
  block.for_each(
      [&](int x, int y) { first_halves_[film.rect().index(x, y)] = brightness(film.pixel(x, y)); });
}

float AdaptiveSampler::judge(const Film& film, const Rect& block) const {
  float noise = 0;
  float detail = 0;
  block.for_each([&](int x, int y) {
    const FilmPixel pixel = film.pixel(x, y);
    const float level = brightness(pixel);
    const float half = first_halves_[film.rect().index(x, y)];
    noise += square(level - half) / (square(level) + square(dark_));
    if (x > block.x) detail += contrast(pixel, film.pixel(x - 1, y));
    if (y > block.y) detail += contrast(pixel, film.pixel(x, y - 1));
  });
  const auto pixels = float(block.area());
  return sample_need(kProbeSamples * noise / pixels, detail / pixels);
}

int AdaptiveSampler::samples(const Rect& block, int usual) const {
  if (usual <= kProbeSamples) return usual;
  // Each four samples cover a pixel's quarters.
  const auto fours = int(std::lround(needs_[index(block)] * float(usual) / 4));
  return std::max(4 * fours, kProbeSamples);
}

}  // namespace splatlight
