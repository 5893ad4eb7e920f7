// From uniform samples to other shapes.
#pragma once

#include "core/math/elementary.h"

namespace splatlight {

template <class Real>
Vector2<Real> sample_disc(Vector2<Real> u) {
  return sqrt(u.x) * unit_circle(u.y);
}

/// Around +Z, with pdf z / pi.
template <class Real>
Vector3<Real> sample_cosine(Vector2<Real> u) {
  return {sample_disc(u), sqrt(1 - u.x)};
}

/// Uniform over the part of the unit sphere above height `floor`.
template <class Real>
Vector3<Real> sample_sphere(Vector2<Real> u, Real floor = -1) {
  const Real z = 1 - u.x * (1 - floor);
  return {safe_sqrt(1 - z * z) * unit_circle(u.y), z};
}

/// Weights of a triangle's second and third corner, uniform over its area.
template <class Real>
Vector2<Real> sample_triangle(Vector2<Real> u) {
  const Real root = sqrt(u.x);
  return {root * (1 - u.y), root * u.y};
}

/// At `place` in the unit square, from an equirectangular map's top left corner. -Z is in the
/// middle.
template <class Real>
Vector3<Real> equirectangular_direction(const Vector2<Real>& place) {
  const Vector2<Real> around = unit_circle(place.x);
  const Vector2<Real> down = unit_circle(place.y * 0.5F);
  return normalize(Vector3<Real>(-down.y * around.y, down.x, down.y * around.x));
}

/// Between -1 and 1, with pdf 1 - |x|.
template <class Real>
Real sample_tent(Real u) {
  return sign_of(u - 0.5F) * (1 - sqrt(2 * smaller(u, 1 - u)));
}

/// The power heuristic's weight for the strategy of pdf `own`.
auto mis_weight(auto own, auto other) { return 1 / (1 + square(other / own)); }

}  // namespace splatlight
