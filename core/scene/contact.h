// Where a ray meets a surface.
#pragma once

#include <array>

#include "core/scene/embree.h"

namespace splatlight {

/// A placed triangle: a corner and the edges from it to the other two.
struct Triangle {
  Vec3 corner, first, second;
  Vec3 normal;  ///< Of the front; unit length.
  /// How far from the triangle a ray must start so that rounding cannot put it behind.
  float clearance;

  Triangle(const Placement& placement, uint32_t index) {
    const Mesh& mesh = *placement.mesh;
    const glm::uvec3 corners = mesh.triangles[index];
    const Vec3 b = mesh.positions[corners.y];
    const Vec3 c = mesh.positions[corners.z];
    corner = mesh.positions[corners.x];
    first = b - corner;
    second = c - corner;
    Vec3 magnitude = max(abs(corner), max(abs(b), abs(c)));
    if (placement.instanced) {
      const glm::mat3 linear(placement.transform);
      corner = linear * corner + placement.transform[3];
      first = linear * first;
      second = linear * second;
      magnitude = glm::mat3(abs(linear[0]), abs(linear[1]), abs(linear[2])) * magnitude +
                  abs(placement.transform[3]);
    }
    normal = unit_or(cross(first, second) * placement.handedness, {0, 1, 0});
    clearance = 1.5e-6F * dot(abs(normal), magnitude) + 3e-7F * max_of(magnitude);
  }

  [[nodiscard]] Vec3 at(Vec2 weights) const {
    return corner + first * weights.x + second * weights.y;
  }
  [[nodiscard]] float area() const { return length(cross(first, second)) / 2; }
  /// The weights of the point of the triangle's plane that is nearest to `point`.
  [[nodiscard]] Vec2 weights_at(Vec3 point) const {
    const Vec3 across = cross(point - corner, normal);
    return Vec2(-dot(across, second), dot(across, first)) / dot(cross(first, second), normal);
  }
};

struct Contact {
  TriangleHit hit{};
  Vec3 position{0};
  Vec3 normal{0};  ///< Of the triangle, on the side that the ray came from.
  float clearance = 0;
  bool from_behind = false;

  Contact() = default;
  Contact(const Ray& ray, const TriangleHit& found) : hit(found) {
    if (!*this) return;
    const Triangle triangle(*hit.placement, hit.triangle);
    from_behind = dot(triangle.normal, ray.direction) > 0;
    normal = from_behind ? -triangle.normal : triangle.normal;
    position = ray.at(hit.t);
    position -= normal * dot(position - triangle.corner, normal);
    clearance = triangle.clearance;
  }

  explicit operator bool() const { return hit.placement != nullptr; }
  [[nodiscard]] const Material& material() const { return *hit.placement->material; }
  [[nodiscard]] uint32_t material_index() const { return hit.placement->mesh->material; }
  /// Whether camera rays ignore it.
  [[nodiscard]] bool culled() const { return from_behind && !material().double_sided; }
  [[nodiscard]] Vec3 above() const { return position + normal * clearance; }
  [[nodiscard]] Ray ray_towards(Vec3 direction) const {
    return {position + normal * std::copysign(clearance, dot(direction, normal)), direction};
  }
};

}  // namespace splatlight
