#include "core/scene/camera.h"

namespace splatlight {

Camera framing_camera(const WorldBox& bounds) {
  Camera camera;
  camera.fov = 35 * kPi / 180;
  if (bounds.empty()) return camera;
  const WorldPoint size = bounds.size();
  // A flat model is seen face on, from whichever side it faces.
  WorldPoint back(0.35, 0.3, 1);
  if (size.y < 0.1 * std::min(size.x, size.z)) back = {0.1, 1.2, 1};
  if (size.x < 0.1 * std::min(size.y, size.z)) back = {1, 0.3, 0.35};
  if (size.z < 0.25 * std::min(size.x, size.y)) back = {0.1, 0.1, 1};
  back = normalize(back);
  const WorldPoint right = normalize(cross(WorldPoint(0, 1, 0), back));
  const WorldPoint up = cross(back, right);

  // Fits the box's corners into a square picture, so that any wider one shows them too.
  const double slope = std::tan(camera.fov / 2) / 1.05;
  double distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const WorldPoint point = size * (WorldPoint(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5);
    const double extent = std::max(std::abs(dot(point, right)), std::abs(dot(point, up)));
    distance = std::max(distance, dot(point, back) + extent / slope);
  }
  camera.target = bounds.centre();
  camera.position = camera.target + back * (distance > 0 ? distance : 1);
  return camera;
}

Lens make_lens(const Camera& camera, WorldPoint model_origin) {
  const Vec3 forward = normalize(camera.target - camera.position);
  const Vec3 side = cross(forward, unit_or(camera.up, {0, 1, 0}));
  const Vec3 looking_down = unit_or(Vec3(1, 0, 0) - forward * forward.x, {0, 0, 1});
  const Vec3 right = length_squared(side) > 1e-10F ? normalize(side) : looking_down;
  const float height = camera.projection == Projection::kOrthographic
                           ? camera.ortho_height
                           : 2 * std::tan(camera.fov / 2);
  return {.projection = camera.projection,
          .position = camera.position - model_origin,
          .forward = forward,
          .right = right,
          .up = cross(right, forward),
          .film_size = {height * camera.aspect, height},
          .film_centre = camera.shift * height,
          .aperture_radius = camera.aperture_radius,
          .focus_distance = camera.focus_distance > 0
                                ? camera.focus_distance
                                : float(distance(camera.target, camera.position))};
}

}  // namespace splatlight
