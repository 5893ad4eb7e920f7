// Directions as points of the unit square: an octahedron, with its lower half folded outward.
#pragma once

#include "core/math/vector.h"

namespace splatlight {

template <class Real>
Real taxicab_length(const Vector3<Real>& v) {
  return abs(v.x) + abs(v.y) + abs(v.z);
}

/// How far the lower half moves out, to the corners of the square.
template <class Real>
Vector2<Real> unfolding(const Vector2<Real>& place, Real height) {
  const Real depth = larger(-height, 0);
  return {select(place.x < 0, -depth, depth), select(place.y < 0, -depth, depth)};
}

template <class Real>
Vector2<Real> to_octahedron(const Vector3<Real>& direction) {
  const Vector3<Real> point = direction * (1 / taxicab_length(direction));
  const Vector2<Real> level(point.x, point.z);
  return (level + unfolding(level, point.y) + Real(1)) * Real(0.5F);
}

template <class Real>
Vector3<Real> from_octahedron(Vector2<Real> place) {
  place = place * Real(2) - Real(1);
  const Real height = 1 - abs(place.x) - abs(place.y);
  const Vector2<Real> level = place - unfolding(place, height);
  return normalize(Vector3<Real>(level.x, height, level.y));
}

/// Solid angle per area of the square, at a unit direction.
template <class Real>
Real octahedron_stretch(const Vector3<Real>& direction) {
  const Real length = taxicab_length(direction);
  return 4 * square(length) * length;
}

}  // namespace splatlight
