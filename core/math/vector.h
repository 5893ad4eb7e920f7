// Vectors, colours and boxes.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <limits>
#include <numbers>

namespace splatlight {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using Rgb = glm::vec3;
/// A place in the user's coordinates, which may lie too far from zero for a float.
using WorldPoint = glm::dvec3;

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class T>
constexpr T square(T x) {
  return x * x;
}
inline float length_squared(Vec3 v) { return dot(v, v); }
/// As std::max, but by value, which compiles to one instruction and no branch.
inline float larger(float a, float b) { return a > b ? a : b; }
inline float smaller(float a, float b) { return a < b ? a : b; }
inline float max_of(Vec3 v) { return larger(larger(v.x, v.y), v.z); }
inline float mean_of(Vec3 v) { return (v.x + v.y + v.z) * (1.F / 3); }
inline float safe_sqrt(float x) { return std::sqrt(larger(x, 0)); }
inline float saturate(float x) { return smaller(larger(x, 0), 1); }

/// `v` at unit length, or `fallback` if it has no direction.
inline Vec3 unit_or(Vec3 v, Vec3 fallback) {
  const float squared = length_squared(v);
  return squared > 1e-36F && squared < kInfinity ? v * (1 / std::sqrt(squared)) : fallback;
}

/// An axis-aligned box, empty until something is added.
template <class Point>
struct BoxOf {
  Point min{kInfinity};
  Point max{-kInfinity};

  void add(Point point) { add({point, point}); }
  void add(const BoxOf& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] Point size() const { return max - min; }
  [[nodiscard]] Point centre() const { return (min + max) / Point(2); }
  [[nodiscard]] int longest_axis() const {
    const Point sides = size();
    const int axis = sides.y > sides.x ? 1 : 0;
    return sides.z > sides[axis] ? 2 : axis;
  }
};
using Box = BoxOf<Vec3>;
using WorldBox = BoxOf<WorldPoint>;

/// Orthonormal axes around a unit normal, which becomes local +Z (Duff et al. 2017).
struct Basis {
  Vec3 x, y, z;

  explicit Basis(Vec3 normal) : z(normal) {
    const float sign = std::copysign(1.F, z.z);
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    x = {1 + sign * z.x * z.x * a, sign * b, -sign * z.x};
    y = {b, sign + z.y * z.y * a, -z.y};
  }
  [[nodiscard]] Vec3 to_local(Vec3 v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
  [[nodiscard]] Vec3 to_world(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
};

struct Ray {
  Vec3 origin{0};
  Vec3 direction{0, 0, 1};  ///< Unit length.

  [[nodiscard]] Vec3 at(float t) const { return origin + direction * t; }
};

}  // namespace splatlight
