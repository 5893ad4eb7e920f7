// Geometry, materials and lamps, ready to trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/math/control.h"
#include "core/scene/description.h"

namespace splatlight {

/// Immutable, and so safe to share between threads, and between scenes that differ in environment.
class Model {
 public:
  explicit Model(ModelDescription description, const Control& control = {});
  ~Model();

  /// About how much memory building a model from `description` takes, the description included.
  static size_t estimate_bytes(const ModelDescription& description);

  [[nodiscard]] size_t bytes() const;
  /// Instances counted.
  [[nodiscard]] uint64_t triangle_count() const;
  /// Punctual lights and emissive mesh instances.
  [[nodiscard]] size_t light_count() const;
  /// Of the vertices that triangles use; empty if there are none.
  [[nodiscard]] const WorldBox& bounds() const;
};

}  // namespace splatlight
