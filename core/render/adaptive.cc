#include "core/render/adaptive.h"

namespace splatlight {
namespace {

constexpr float kLeastNeed = 0.2F;
constexpr float kMostNeed = 5;

float brightness(const FilmPixel& pixel) { return mean_of(pixel.light) / pixel.samples; }

/// How much two neighbours differ in shape and colour. One sharp edge does not count for many.
float contrast(const FilmPixel& a, const FilmPixel& b) {
  constexpr float kMost = 0.2F;
  const auto tone = [](const FilmPixel& it) { return mean_of(it.albedo) / it.samples + 0.05F; };
  return smaller(length_squared(a.normal - b.normal) / square(a.samples), kMost) +
         smaller(square(tone(a) - tone(b)) / (tone(a) * tone(b)), kMost);
}

}  // namespace

AdaptiveSampler::AdaptiveSampler(const Rect& area, float exposure)
    : dark_(0.06F / exposure),
      blocks_{area.x / kBlock, area.y / kBlock, (area.width + kBlock - 1) / kBlock,
              (area.height + kBlock - 1) / kBlock},
      needs_(blocks_.area(), 1),
      first_halves_(area.area(), -1) {}

void AdaptiveSampler::watch(const Film& film, const Rect& block, int samples) {
  const bool has_half = first_halves_[film.rect().index(block.x, block.y)] >= 0;
  if (samples == kProbeSamples && has_half) needs_[index(block)] = judge(film, block);
  if (samples != kProbeSamples / 2) return;
  for (int y = block.y; y < block.y + block.height; ++y) {
    for (int x = block.x; x < block.x + block.width; ++x) {
      first_halves_[film.rect().index(x, y)] = brightness(film.pixel(x, y));
    }
  }
}

float AdaptiveSampler::judge(const Film& film, const Rect& block) const {
  // Shadows and reflections are detail too, even on a plain wall.
  constexpr float kPlainDetail = 0.008F;
  constexpr float kUsualTrouble = 0.004F;
  float noise = 0;
  float detail = 0;
  for (int y = block.y; y < block.y + block.height; ++y) {
    for (int x = block.x; x < block.x + block.width; ++x) {
      const FilmPixel pixel = film.pixel(x, y);
      const float level = brightness(pixel);
      const float half = first_halves_[film.rect().index(x, y)];
      noise += square(level - half) / (square(level) + square(dark_));
      if (x > block.x) detail += contrast(pixel, film.pixel(x - 1, y));
      if (y > block.y) detail += contrast(pixel, film.pixel(x, y - 1));
    }
  }
  const auto pixels = float(block.area());
  const float trouble = noise / pixels * (detail / pixels + kPlainDetail);
  // In this order, what is not a number gets the least.
  return smaller(larger(std::pow(trouble / kUsualTrouble, 0.45F), kLeastNeed), kMostNeed);
}

int AdaptiveSampler::samples(const Rect& block, int usual) const {
  if (usual <= kProbeSamples) return usual;
  // Each four samples cover a pixel's quarters.
  const auto fours = int(std::lround(needs_[index(block)] * float(usual) / 4));
  return std::max(4 * fours, kProbeSamples);
}

}  // namespace splatlight
