// Geometry, materials and lights, ready to trace.
#pragma once

#include "core/devices/tracer.h"
#include "core/scene/lights.h"

namespace splatlight {

/// Only a list of products, each of which depends on those above it alone, so that a changed model
/// can share the rest. Immutable, and so safe to share between threads.
class Model {
 public:
  explicit Model(ModelDescription description, const Control& control = {});

  /// About how much memory building a model from `description` takes, the description included.
  static size_t estimate_bytes(const ModelDescription& description);

  [[nodiscard]] size_t bytes() const;
  /// Instances counted.
  [[nodiscard]] uint64_t triangle_count() const;
  [[nodiscard]] size_t light_count() const { return lights->count(); }
  [[nodiscard]] const WorldBox& bounds() const { return geometry->bounds(); }
  [[nodiscard]] WorldPoint origin() const { return geometry->origin(); }

  const std::shared_ptr<const Geometry> geometry;
  const std::shared_ptr<const Materials> materials;
  /// Of the materials, it depends only on which are see-through.
  const std::shared_ptr<const Tracer> tracer;
  const std::shared_ptr<const Lights> lights;
};

}  // namespace splatlight
