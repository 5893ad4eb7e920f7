// From uniform samples to other shapes.
#pragma once

#include <array>

#include "core/math/vector.h"

namespace splatlight {

/// The point `turns` (0 to 1) around the unit circle. Several times quicker than sin and cos.
inline Vec2 unit_circle(float turns) {
  // Taylor series of the half angle, taken from the far side so that it stays within a right angle.
  const float x = (turns - 0.5F) * kPi;
  const float xx = x * x;
  const float sine =
      x * (1 + xx * (-1.F / 6 + xx * (1.F / 120 + xx * (-1.F / 5040 + xx * 2.6e-6F))));
  const float cosine =
      1 + xx * (-0.5F + xx * (1.F / 24 + xx * (-1.F / 720 + xx * (2.479e-5F - xx * 2.6e-7F))));
  return {sine * sine - cosine * cosine, -2 * sine * cosine};
}

inline Vec2 sample_disc(Vec2 u) { return std::sqrt(u.x) * unit_circle(u.y); }

/// Around +Z, with density z / pi.
inline Vec3 sample_cosine(Vec2 u) { return {sample_disc(u), std::sqrt(1 - u.x)}; }

/// Uniform over the part of the unit sphere above height `floor`.
inline Vec3 sample_sphere(Vec2 u, float floor = -1) {
  const float z = 1 - u.x * (1 - floor);
  return {safe_sqrt(1 - z * z) * unit_circle(u.y), z};
}

/// Weights of a triangle's second and third corner, uniform over its area.
inline Vec2 sample_triangle(Vec2 u) {
  const float root = std::sqrt(u.x);
  return {root * (1 - u.y), root * u.y};
}

/// Between -1 and 1, with density 1 - |x|.
inline float sample_tent(float u) {
  return u < 0.5F ? std::sqrt(2 * u) - 1 : 1 - std::sqrt(2 - 2 * u);
}

/// The directions in which a triangle is seen, sampled as Peters (2021) does.
class SphericalTriangle {
 public:
  /// The corners are relative to the eye.
  SphericalTriangle(Vec3 a, Vec3 b, Vec3 c)
      : a_(normalize(a)),
        b_(normalize(b)),
        c_(normalize(c)),
        volume_(std::abs(dot(a_, cross(b_, c_)))),
        towards_c_(dot(a_ + b_, c_)),
        along_ab_(1 + dot(a_, b_)),
        solid_angle_(2 * std::atan2(volume_, towards_c_ + along_ab_)) {}

  [[nodiscard]] float solid_angle() const { return solid_angle_; }

  [[nodiscard]] Vec3 sample(Vec2 u) const {
    const Vec2 half = unit_circle(u.x * solid_angle_ / (4 * kPi));
    const Vec3 axis = a_ * (volume_ * half.x - towards_c_ * half.y) + c_ * (along_ab_ * half.y);
    const Vec3 corner = axis * (2 * dot(a_, axis) / length_squared(axis)) - a_;
    const float far = dot(b_, corner);
    const float cosine = 1 + (far - 1) * u.y;
    const float reach = safe_sqrt((1 - cosine * cosine) / std::max(1 - far * far, 1e-12F));
    return unit_or(b_ * (cosine - reach * far) + corner * reach, b_);
  }

 private:
  Vec3 a_, b_, c_;
  float volume_, towards_c_, along_ab_, solid_angle_;
};

/// The power heuristic's weight for the strategy of density `own`.
inline float mis_weight(float own, float other) { return 1 / (1 + square(other / own)); }

}  // namespace splatlight
