// Cameras, and the rays that they shoot.
#pragma once

#include <cstdint>

#include "core/math/vector.h"

namespace splatlight {

/// Core trusts it: numbers are finite, the target is not the position, and a perspective field of
/// view lies between 0 and pi. An `up` along the view axis is fine.
struct Camera {
  enum class Projection : uint8_t { kPerspective, kOrthographic, kPanorama };
  Projection projection = Projection::kPerspective;
  WorldPoint position{0};
  WorldPoint target{0, 0, -1};
  Vec3 up{0, 1, 0};
  float fov = kPi / 4;  ///< Vertical, in radians.
  float ortho_height = 1;
  float aspect = 16.F / 9;  ///< What a job covers most densely. A picture's size overrides it.
  Vec2 shift{0};            ///< Right and up, in picture heights.
  float aperture_radius = 0;
  float focus_distance = 0;  ///< 0: the target's.
};

/// A camera that shows all of `bounds` from the front, a little above and to the side.
Camera framing_camera(const WorldBox& bounds);

/// A camera placed in a model's own coordinates, for one picture shape.
class Lens {
 public:
  Lens(const Camera& camera, WorldPoint model_origin, float aspect);

  /// `film` runs from (0, 0) at the top left to (1, 1); `aperture` is uniform in the unit square.
  [[nodiscard]] Ray ray(Vec2 film, Vec2 aperture) const;
  /// Distance of a point along the view axis; from the camera, in a panorama.
  [[nodiscard]] float depth(Vec3 point) const;
  [[nodiscard]] Vec3 position() const { return position_; }
  [[nodiscard]] bool has_aperture() const { return camera_.aperture_radius > 0; }

 private:
  Camera camera_;
  Vec3 position_, forward_, right_, up_;
  float aspect_;
  float film_height_;
  float focus_distance_;
};

}  // namespace splatlight
