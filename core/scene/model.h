// Geometry, materials and lamps, ready to trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/base/control.h"
#include "core/scene/contact.h"
#include "core/scene/description.h"
#include "core/scene/lights/lamps.h"
#include "core/scene/lights/suns.h"

namespace splatlight {

/// Immutable, and so safe to share between threads, and between scenes that differ in environment.
class Model {
 public:
  explicit Model(ModelDescription description, const Control& control = {});

  /// About how much memory building a model from `description` takes, the description included.
  static size_t estimate_bytes(const ModelDescription& description);

  [[nodiscard]] size_t bytes() const;
  /// Instances counted.
  [[nodiscard]] uint64_t triangle_count() const;
  /// Punctual lights and emissive mesh instances, but for textured ones no brighter than white.
  [[nodiscard]] size_t light_count() const;
  /// Of the vertices that triangles use; empty if there are none.
  [[nodiscard]] const WorldBox& bounds() const { return bounds_; }
  /// The user's coordinates of the model's own zero, which is moved if floats need it nearer.
  [[nodiscard]] WorldPoint origin() const { return origin_; }

  [[nodiscard]] const TriangleTree& triangles() const { return triangles_; }
  [[nodiscard]] std::span<const Image> images() const { return description_.images; }
  [[nodiscard]] const Lamps& lamps() const { return lamps_; }
  [[nodiscard]] const Suns& suns() const { return suns_; }

  [[nodiscard]] Contact intersect(const Ray& ray, float length = kInfinity) const {
    return {ray, triangles_.intersect({ray, length})};
  }
  /// The first surface that a camera ray does not ignore, and that `stops(contact)`.
  [[nodiscard]] Contact first_where(Ray ray, auto stops) const {
    constexpr int kMostLayers = 256;
    for (int layer = 0; layer < kMostLayers; ++layer) {
      const Contact contact = intersect(ray);
      if (!contact || (!contact.culled() && stops(contact))) return contact;
      ray = contact.ray_towards(ray.direction);
    }
    return {};
  }

 private:
  /// Sets the bounds and the origin, and moves each mesh that stands only once into its place.
  std::vector<Placement> place(const Control& control);

  ModelDescription description_;
  WorldBox bounds_;
  WorldPoint origin_{0};
  std::vector<Placement> placements_;
  TriangleTree triangles_;
  Lamps lamps_;
  Suns suns_;
};

}  // namespace splatlight
