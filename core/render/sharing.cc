#include "core/render/sharing.h"

#include <span>

#include "core/base/parallel.h"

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

/// In pixels. It balances the noise that sharing removes against the detail that it blurs, and
/// falls to nothing as samples grow.
float sharing_radius(size_t pixels, int samples) {
  return smaller(0.39F * std::pow(float(pixels) / float(samples), 0.25F), kSharingReach + 1);
}

}  // namespace

void share_diffuse_light(Film& film, size_t pixels, int samples, const Control& control) {
  const float radius = sharing_radius(pixels, samples);
  if (radius <= 1) return;
  const int reach = int(std::ceil(radius)) - 1;
  const Rect& rect = film.rect();
  const std::span bounces(film.bounce(0), rect.area());
  std::vector<Patch> patches;
  patches.reserve(rect.area());
  for (uint32_t i = 0; i < rect.area(); ++i) {
    const float scale = 1 / larger(film.at(i).surfaces, 1);
    patches.push_back({bounces[i].position * scale, film.at(i).normal * scale});
  }
  const auto shared = [&](int x, int y) {
    const size_t own = rect.index(x, y);
    if (bounces[own].diffuse == Rgb(0)) return Rgb(0);
    const Rect around = rect.overlap({x - reach, y - reach, 2 * reach + 1, 2 * reach + 1});
    Rgb light(0);
    Rgb weight(1e-30F);
    for (int j = around.y; j < around.y + around.height; ++j) {
      for (int i = around.x; i < around.x + around.width; ++i) {
        const size_t other = rect.index(i, j);
        const float near = larger(1 - float(square(i - x) + square(j - y)) / square(radius), 0);
        const float share = square(near) * likeness(patches[own], patches[other]);
        light += share * bounces[other].gathered;
        weight += share * bounces[other].gather_weight;
      }
    }
    return bounces[own].diffuse * light / weight;
  };
  for_ranges(size_t(rect.height), 1, control, {}, [&](size_t row, size_t) {
    const int y = rect.y + int(row);
    for (int x = rect.x; x < rect.x + rect.width; ++x) {
      film.at(uint32_t(rect.index(x, y))).light += shared(x, y);
    }
  });
  for (DiffuseBounce& bounce : bounces) bounce.gathered = Rgb(0);
}

}  // namespace splatlight
