// Placed triangles, and where rays meet them.
#pragma once

#include <array>

#include "core/base/thresholds.h"
#include "core/math/record.h"

namespace splatlight {

/// A mesh where it stands. Each `first_` is an index into the GeometryView's table, or kNone.
template <class Real>
struct PlacedMeshOf {
  Uint<Real> first_triangle, first_position, material;
  Uint<Real> transform;  ///< 0, the identity, for a mesh that stands once: it was moved into place.
  Uint<Real> first_normal, first_uv0, first_uv1, first_color;
  Uint<Real> first_tangent, object_id, triangle_count, position_count;
  Uint<Real> closed;  ///< 1 if it has an inside.
};
using PlacedMesh = PlacedMeshOf<float>;

template <class Real>
struct TransformOf {
  Matrix3Of<Real> linear;
  Vector3<Real> translation;
  Matrix3Of<Real> normals;
  Real handedness;  ///< -1 if it mirrors.
};
using Transform = TransformOf<float>;

struct GeometryView {
  Table<PlacedMesh> meshes;
  Table<Transform> transforms;
  Table<glm::uvec3> triangles;  ///< Corners count from the mesh's first of each attribute.
  Table<Vec3> positions, normals;
  Table<Vec2> uvs;
  Table<Vec4> colors, tangents;
};

/// What a tracer finds.
template <class Real>
struct HitOf {
  Uint<Real> mesh = kNone;
  Uint<Real> triangle = 0U;
  Vector2<Real> weights{0};  ///< Of the second and third corner.
  Real t = kInfinity;

  [[nodiscard]] Mask<Real> found() const { return !(mesh == kNone); }
};
using Hit = HitOf<float>;

/// A corner, and the edges from it to the other two.
template <class Real>
struct TriangleOf {
  Vector3<Real> corner, first, second;
  Vector3<Real> normal;  ///< Of the front; unit length.
  /// How far from the triangle a ray must start so that rounding cannot put it behind.
  Real clearance;

  [[nodiscard]] Vector3<Real> at(const Vector2<Real>& weights) const {
    return corner + first * weights.x + second * weights.y;
  }
  [[nodiscard]] Real area() const { return sqrt(length_squared(cross(first, second))) / 2; }
  /// The weights of the point of the triangle's plane that is nearest to `point`.
  [[nodiscard]] Vector2<Real> weights_at(const Vector3<Real>& point) const {
    const Vector3<Real> across = cross(point - corner, normal);
    return Vector2<Real>(-dot(across, second), dot(across, first)) /
           dot(cross(first, second), normal);
  }
};
using Triangle = TriangleOf<float>;

/// A point of a placed triangle, from which its shape and its attributes can be read.
template <class Real>
struct MeshPoint {
  const GeometryView& geometry;
  PlacedMeshOf<Real> mesh;
  Vector3<Uint<Real>> corners;
  Vector2<Real> weights;

  /// Lanes without a hit get the first mesh's first triangle.
  MeshPoint(const GeometryView& view, const HitOf<Real>& hit)
      : geometry(view),
        mesh(gather(view.meshes, hit.mesh, hit.found())),
        corners(gather(view.triangles, mesh.first_triangle + hit.triangle, hit.found())),
        weights(hit.weights) {}

  [[nodiscard]] bool is_transformed() const { return any(!(mesh.transform == 0U)); }
  [[nodiscard]] TransformOf<Real> transform() const {
    return gather(geometry.transforms, mesh.transform);
  }

  /// Lanes whose mesh lacks the attribute get anything. Some lane must have it.
  template <class T>
  [[nodiscard]] std::array<Widened<T, Real>, 3> at_corners(Table<T> table, Uint<Real> first) const {
    const Mask<Real> present = !(first == kNone);
    return {gather(table, first + corners.x, present), gather(table, first + corners.y, present),
            gather(table, first + corners.z, present)};
  }

  template <class T>
  [[nodiscard]] Widened<T, Real> interpolate(Table<T> table, Uint<Real> first,
                                             const T& absent) const {
    const Mask<Real> present = !(first == kNone);
    if (!any(present)) return broadcast<Real>(absent);
    const auto [a, b, c] = at_corners(table, first);
    return select(present, a * (1 - weights.x - weights.y) + b * weights.x + c * weights.y,
                  broadcast<Real>(absent));
  }

  [[nodiscard]] TriangleOf<Real> triangle() const {
    const auto [a, b, c] = at_corners(geometry.positions, mesh.first_position);
    Vector3<Real> corner = a;
    Vector3<Real> first = b - a;
    Vector3<Real> second = c - a;
    Vector3<Real> magnitude = larger(abs(a), larger(abs(b), abs(c)));
    Real handedness = 1;
    if (is_transformed()) {
      const TransformOf<Real> placing = transform();
      const Matrix3Of<Real>& linear = placing.linear;
      corner = linear * corner + placing.translation;
      first = linear * first;
      second = linear * second;
      magnitude = Matrix3Of<Real>{abs(linear.x), abs(linear.y), abs(linear.z)} * magnitude +
                  abs(placing.translation);
      handedness = placing.handedness;
    }
    const Vector3<Real> normal = unit_or(cross(first, second) * handedness, {0, 1, 0});
    return {corner, first, second, normal,
            1.5e-6F * dot(abs(normal), magnitude) + 3e-7F * max_of(magnitude)};
  }
};

/// How far the smooth surface that a triangle's normals describe rises above a point of it, on the
/// side of `outward` (after Hanika, 2021). Zero where the normals lean too far to describe one.
template <class Real>
Real smooth_rise(const MeshPoint<Real>& point, const Vector3<Real>& outward) {
  if (!any(!(point.mesh.first_normal == kNone))) return 0;
  const TriangleOf<Real> triangle = point.triangle();
  const std::array normals = point.at_corners(point.geometry.normals, point.mesh.first_normal);
  const std::array corners{Vector3<Real>(0), triangle.first, triangle.second};
  const std::array weights{1 - point.weights.x - point.weights.y, point.weights.x, point.weights.y};
  const Vector3<Real> place = triangle.first * point.weights.x + triangle.second * point.weights.y;
  Mask<Real> smooth = !(point.mesh.first_normal == kNone);
  Real rise = 0;
  for (size_t i = 0; i < 3; ++i) {
    const Vector3<Real> normal = unit_or(point.transform().normals * normals[i], outward);
    const Real cosine = dot(normal, outward);
    smooth = smooth && abs(cosine) > kSmoothCosine;
    rise += weights[i] * larger(dot(corners[i] - place, normal) / cosine, 0);
  }
  return select(smooth, rise, 0.F);
}

/// How fast a triangle's normals turn, in radians over a unit of length.
template <class Real>
Real curvature(const MeshPoint<Real>& point) {
  const Mask<Real> smooth = !(point.mesh.first_normal == kNone);
  if (!any(smooth)) return 0;
  const TriangleOf<Real> triangle = point.triangle();
  const auto [a, b, c] = point.at_corners(point.geometry.normals, point.mesh.first_normal);
  const auto along = [](const Vector3<Real>& turn, const Vector3<Real>& edge) {
    return length_squared(turn) / (length_squared(edge) + 1e-30F);
  };
  const Real most = larger(larger(along(b - a, triangle.first), along(c - a, triangle.second)),
                           along(c - b, triangle.second - triangle.first));
  return select(smooth, sqrt(most / (length_squared(a) + 1e-30F)), 0.F);
}

/// Where a ray meets a surface.
template <class Real>
struct SurfaceOf {
  HitOf<Real> hit{};
  Vector3<Real> position{0};
  Vector3<Real> normal{0};  ///< Of the triangle, on the side that the ray came from.
  Real clearance = 0;
  Real side = 1;  ///< -1 on the triangle's back.
  Uint<Real> material = 0U;

  explicit operator bool() const { return hit.found(); }
  [[nodiscard]] Mask<Real> is_back() const { return side < 0; }
  [[nodiscard]] Vector3<Real> above() const { return position + normal * clearance; }
  [[nodiscard]] RayOf<Real> ray_towards(const Vector3<Real>& direction) const {
    return {position + normal * (clearance * sign_of(dot(direction, normal))), direction};
  }
};
using Surface = SurfaceOf<float>;

/// Some lane must have a hit. The others get a surface that means nothing.
template <class Real>
SurfaceOf<Real> surface_at(const GeometryView& geometry, const RayOf<Real>& ray,
                           const HitOf<Real>& hit) {
  const MeshPoint point(geometry, hit);
  const TriangleOf<Real> triangle = point.triangle();
  const Real side = select(dot(triangle.normal, ray.direction) > 0, -1.F, 1.F);
  const Vector3<Real> normal = triangle.normal * side;
  const Vector3<Real> reached = ray.at(hit.t);
  return {hit,    reached - normal * dot(reached - triangle.corner, normal),
          normal, triangle.clearance,
          side,   point.mesh.material};
}

}  // namespace splatlight
