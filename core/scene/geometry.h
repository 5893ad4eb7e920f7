// A model's triangles, where they stand.
#pragma once

#include <span>

#include "core/base/control.h"
#include "core/kernels/geometry.h"
#include "core/scene/description.h"

namespace splatlight {

/// Immutable, and so safe to share between threads. It knows materials only by their numbers.
class Geometry {
 public:
  /// A mesh that stands once is moved into place, since rays cross one tree faster than two.
  Geometry(std::vector<Mesh> meshes, std::vector<Instance> instances, const Control& control);

  static size_t estimate_bytes(std::span<const Mesh> meshes, size_t instances);

  [[nodiscard]] GeometryView view() const {
    return {meshes_, transforms_, triangles_, positions_, normals_, uvs_, colors_, tangents_};
  }
  [[nodiscard]] std::span<const PlacedMesh> meshes() const { return meshes_; }
  /// Of the vertices that triangles use; empty if there are none.
  [[nodiscard]] const WorldBox& bounds() const { return bounds_; }
  /// The user's coordinates of the geometry's own zero, which is moved if floats need it nearer.
  [[nodiscard]] WorldPoint origin() const { return origin_; }
  [[nodiscard]] size_t bytes() const;

 private:
  void reserve(std::span<const Mesh> meshes);
  PlacedMesh store(Mesh mesh);

  WorldBox bounds_;
  WorldPoint origin_{0};
  FlatVector<PlacedMesh> meshes_;
  FlatVector<Transform> transforms_;
  FlatVector<glm::uvec3> triangles_;
  FlatVector<Vec3> positions_, normals_;
  FlatVector<Vec2> uvs_;
  FlatVector<Vec4> colors_, tangents_;
};

}  // namespace splatlight
