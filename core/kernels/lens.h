// The rays that a camera shoots.
#pragma once

#include "core/math/warp.h"

namespace splatlight {

enum class Projection : uint8_t { kPerspective, kOrthographic, kPanorama };

/// A camera placed in a model's own coordinates, for one picture shape.
struct Lens {
  Projection projection;
  Vec3 position, forward, right, up;
  Vec2 film_size;  ///< At a distance of 1, in perspective.
  Vec2 film_centre;
  float aperture_radius;
  float focus_distance;

  /// `film` runs from (0, 0) at the top left to (1, 1); `aperture` is uniform in the unit square.
  template <class Real>
  [[nodiscard]] RayOf<Real> ray(const Vector2<Real>& film, const Vector2<Real>& aperture) const {
    const auto along = [&](Real x, Real y) {
      return Vector3<Real>(right) * x + Vector3<Real>(up) * y;
    };
    const Vector3<Real> origin(position);
    const Vector3<Real> ahead(forward);
    if (projection == Projection::kPanorama) {
      const Vector3<Real> local =
          equirectangular_direction(Vector2<Real>(film.x - floor(film.x), saturate(film.y)));
      return {origin, along(local.x, local.y) - ahead * local.z};
    }
    const Vector3<Real> across = along((film.x - 0.5F) * film_size.x + film_centre.x,
                                       (0.5F - film.y) * film_size.y + film_centre.y);
    RayOf<Real> ray = projection == Projection::kOrthographic ? RayOf<Real>{origin + across, ahead}
                                                              : RayOf<Real>{origin, ahead + across};
    if (aperture_radius > 0) {
      const Vector2<Real> on_lens = sample_disc(aperture) * Real(aperture_radius);
      const Vector3<Real> step = along(on_lens.x, on_lens.y);
      ray = {ray.origin + step, ray.direction - step / Real(focus_distance)};
    }
    return {ray.origin, normalize(ray.direction)};
  }

  /// Distance of a point along the view axis; from the camera, in a panorama.
  [[nodiscard]] float depth(Vec3 point) const {
    return projection == Projection::kPanorama ? distance(point, position)
                                               : dot(point - position, forward);
  }
};

}  // namespace splatlight
