#include "core/scene/scene.h"

namespace splatlight {

[[gnu::flatten]] Surface Scene::surface_at(const Ray& ray, const Hit& hit) const {
  return hit.found() ? splatlight::surface_at(view_.geometry, ray, hit) : Surface{};
}

[[gnu::flatten]] Shading Scene::shading_at(const Surface& surface) const {
  return view_.material_at(surface).shading(surface, -surface.normal);
}

[[gnu::flatten]] LightSample Scene::sample_lights(LightKind kind, const Receiver& receiver,
                                                  Sampler sampler, uint32_t dimension) const {
  return view_.has_lights(kind) ? view_.sample_lights(kind, receiver, sampler, dimension)
                                : LightSample{};
}

uint32_t Scene::medium_at(Vec3 point) const {
  // The first volume that a ray leaves without having entered it.
  const auto around = [&](Vec3 direction) {
    Ray ray{point, direction};
    for (int layer = 0, entered = 0; layer < kMostLayers; ++layer) {
      const Surface surface = intersect(ray);
      if (!surface) break;
      const uint32_t flags = flags_at(surface);
      if (has(flags, material_flag::kSolid)) entered += surface.is_back() ? -1 : 1;
      if (entered < 0) return has(flags, material_flag::kAbsorbing) ? surface.material : kNone;
      ray = surface.ray_towards(direction);
    }
    return kNone;
  };
  // A mesh that is not closed would seem to hold all that lies behind it.
  const Vec3 up = normalize(Vec3(0.13F, 1, 0.07F));
  const uint32_t above = around(up);
  return above != kNone && around(-up) == above ? above : kNone;
}

}  // namespace splatlight
