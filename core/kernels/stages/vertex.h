// A path at a shading point, with its material made ready.
#pragma once

#include "core/kernels/bsdf/bsdf.h"
#include "core/kernels/scene_view.h"
#include "core/kernels/stages/queues.h"

namespace splatlight {

/// It refers to its arguments.
template <class Real>
struct Vertex {
  const SceneView& scene;
  const PathOptions& options;
  const PathOf<Real>& path;
  const SurfaceOf<Real>& surface;
  MaterialPoint<Real> material;
  ShadingOf<Real> shading;
  Bsdf<Real> bsdf;
  ReceiverOf<Real> receiver;
  GuideCell<Real> guide;

  Vertex(const SceneView& view, const PathOptions& settings, const ShadingPointOf<Real>& point)
      : scene(view),
        options(settings),
        path(point.path),
        surface(point.surface),
        material(scene.material_at(surface)),
        shading(shading_for_path()),
        bsdf(scene.materials.albedos, shading, path.segment.ray.direction, path.flags),
        receiver{surface.above(),
                 select(shading.is_lit_from_behind(), Vector3<Real>(0), shading.normal)},
        guide(options.guide, point.cell) {}

  /// For the rays that leave here. Glass itself is seen as rough as it is, on both of its faces.
  [[nodiscard]] Uint<Real> glass_flag() const {
    const Mask<Real> starts = Mask<Real>(options.smooths_glass) && shading.transmission == 0;
    return select(starts, path_flag::kSmoothsGlass, path.flags & path_flag::kSmoothsGlass);
  }

  /// About how bright the path's pixel is, by the guide; 0 if that is not known.
  [[nodiscard]] Real pixel_estimate() const {
    return select(path.spread == 0,
                  guide.radiance * larger(max_of(path.throughput * shading.color), kDarkestBounce),
                  path.first_radiance * path.first_throughput);
  }

 private:
  [[nodiscard]] ShadingOf<Real> shading_for_path() const {
    ShadingOf<Real> it = material.shading(surface, path.segment.ray.direction);
    if (options.ignores_color) it.color = Vector3<Real>(0.8F);
    it.color = select(has(path.flags, path_flag::kKeepsLight),
                      larger(it.color, Vector3<Real>(kDarkestKept)), it.color);
    // Where shadow rays take glass for smooth, so must the paths that they are weighed against.
    it.roughness = select(has(path.flags, path_flag::kSmoothsGlass) && it.transmission > 0 &&
                              it.roughness <= kClearRoughness,
                          0.F, it.roughness);
    return it;
  }
};

}  // namespace splatlight
