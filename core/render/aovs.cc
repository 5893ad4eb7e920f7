#include "core/render/aovs.h"

#include "core/base/parallel.h"

namespace splatlight {

void fill_aovs(const Frame& frame, Picture& picture, const Control& control) {
  const Scene& scene = frame.scene;
  const Rect& rect = picture.rect;
  const Vec2 size(frame.settings.width, frame.settings.height);
  picture.depth.assign(rect.area(), kInfinity);
  picture.normal.assign(rect.area(), Vec3(0));
  picture.albedo.assign(rect.area(), Rgb(0));
  picture.object_id.assign(rect.area(), 0);
  for_ranges(size_t(rect.height), 1, control, {}, [&](size_t row, size_t) {
    const int y = rect.y + int(row);
    for (int x = rect.x; x < rect.x + rect.width; ++x) {
      const Ray ray = frame.lens.ray((Vec2(x, y) + 0.5F) / size, Vec2(0));
      const Surface surface = scene.first_where(
          ray, [&](const Surface& met) { return scene.view().material_at(met).opacity() >= 0.5F; });
      if (!surface) continue;
      const MaterialPoint material = scene.view().material_at(surface);
      const size_t i = rect.index(x, y);
      picture.depth[i] = frame.lens.depth(surface.position);
      picture.normal[i] = material.shading_normal(surface);
      picture.albedo[i] = material.base_color();
      picture.object_id[i] = scene.model().geometry->meshes()[surface.hit.mesh].object_id;
    }
  });
}

}  // namespace splatlight
