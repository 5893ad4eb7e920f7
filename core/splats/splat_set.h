// The simplified scene, with its light.
#pragma once

#include <memory>

#include "core/splats/geometry/splat_geometry.h"
#include "core/splats/light/splat_light.h"

namespace splatlight {

/// The two products that pictures need. Safe to share between threads.
struct SplatSet {
  std::shared_ptr<const SplatGeometry> geometry;
  std::shared_ptr<const SplatLighting> lighting;

  [[nodiscard]] size_t bytes() const {
    return geometry->bytes() + bytes_of(lighting->lights, lighting->albedos);
  }
};

}  // namespace splatlight
