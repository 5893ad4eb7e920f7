#include "core/render/film.h"

#include "core/math/parallel.h"

namespace splatlight {
namespace {

/// A pixel's mean surface.
struct Patch {
  Vec3 position;
  Vec3 normal;  ///< Shorter where the pixel holds an edge, and zero without a surface.
};

/// 1 for two patches of one plane, falling to 0 across creases and steps.
float likeness(const Patch& a, const Patch& b) {
  // Squared: of the difference of the normals, and of the sine of a step out of the plane.
  constexpr float kMostTurn = 0.05F;
  constexpr float kMostRise = 0.2F;
  const Vec3 step = b.position - a.position;
  const float turn = length_squared(a.normal - b.normal) / kMostTurn;
  const float rise =
      square(dot(step, a.normal + b.normal)) / (4 * kMostRise * length_squared(step) + 1e-30F);
  return larger(1 - turn - rise, 0);
}

Rgb finite_or_black(Rgb color) {
  return std::isfinite(color.x + color.y + color.z) ? max(color, 0.F) : Rgb(0);
}

}  // namespace

Picture Film::develop(const Rect& part, int samples) const {
  Picture picture{.rect = part};
  picture.rgba.reserve(part.area());
  const float scale = 1 / float(samples);
  for (int y = part.y; y < part.y + part.height; ++y) {
    for (int x = part.x; x < part.x + part.width; ++x) {
      const FilmPixel& pixel = at(x, y);
      picture.rgba.emplace_back(finite_or_black((pixel.light + pixel.gathered) * scale),
                                1 - pixel.missed / float(samples));
    }
  }
  return picture;
}

Picture Film::develop_with_guides(int samples) const {
  Picture picture = develop(rect_, samples);
  picture.albedo.reserve(pixels_.size());
  picture.normal.reserve(pixels_.size());
  for (const FilmPixel& pixel : pixels_) {
    picture.albedo.push_back(min(finite_or_black(pixel.albedo / float(samples)), 1.F));
    picture.normal.push_back(pixel.normal / float(samples));
  }
  return picture;
}

void Film::share_diffuse_light(float radius, const Control& control) {
  if (radius <= 1) return;
  radius = smaller(radius, kSharingReach + 1);
  const int reach = int(std::ceil(radius)) - 1;
  std::vector<Patch> patches;
  patches.reserve(pixels_.size());
  for (const FilmPixel& pixel : pixels_) {
    const float scale = 1 / larger(pixel.surfaces, 1);
    patches.push_back({pixel.position * scale, pixel.normal * scale});
  }
  const auto shared = [&](int x, int y) {
    if (at(x, y).diffuse == Rgb(0)) return Rgb(0);
    const Patch& own = patches[rect_.index(x, y)];
    Rgb light(0);
    Rgb weight(1e-30F);
    for (int j = std::max(y - reach, rect_.y); j < std::min(y + reach + 1, rect_.y + rect_.height);
         ++j) {
      for (int i = std::max(x - reach, rect_.x); i < std::min(x + reach + 1, rect_.x + rect_.width);
           ++i) {
        const float near = larger(1 - float(square(i - x) + square(j - y)) / square(radius), 0);
        const float share = square(near) * likeness(own, patches[rect_.index(i, j)]);
        light += share * at(i, j).gathered;
        weight += share * at(i, j).gather_weight;
      }
    }
    return at(x, y).diffuse * light / weight;
  };
  for_ranges(size_t(rect_.height), 1, control, {}, [&](size_t row, size_t) {
    const int y = rect_.y + int(row);
    for (int x = rect_.x; x < rect_.x + rect_.width; ++x) at(x, y).light += shared(x, y);
  });
  for (FilmPixel& pixel : pixels_) pixel.gathered = Rgb(0);
}

}  // namespace splatlight
