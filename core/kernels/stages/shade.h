// The stage at each shading point: sample the lights, then turn the path into its next ray.
#pragma once

#include "core/kernels/stages/direct_light.h"
#include "core/kernels/stages/scatter.h"

namespace splatlight {

/// Reads `points`. Each adds a shadow ray for each LightKind, and one of each other kind, at most.
template <class Real>
void shade(const SceneView& scene, const PathOptions& options, Queues& queues) {
  queues.points.for_lanes<Real>([&](size_t first, Mask<Real> live) {
    const ShadingPointOf<Real> point = queues.points.load<Real>(first);
    const Vertex<Real> vertex(scene, options, point);
    for (const LightKind kind : kLightKinds) {
      const uint32_t omission = kind == LightKind::kSuns ? path_flag::kOmitsSuns : 0;
      const Mask<Real> wanted = live && !has(point.path.flags, omission);
      if (scene.has_lights(kind) && any(wanted)) sample_light(vertex, kind, wanted, queues);
    }
    scatter(vertex, live, queues);
  });
}

}  // namespace splatlight
