#include <cmath>
#include <numbers>
#include <numeric>

#include "client/views/views.h"

namespace splatlight::client {

std::vector<View> turntable(const v1::Vector3& low, const v1::Vector3& high, unsigned count) {
  constexpr double kDegree = std::numbers::pi / 180;
  constexpr float kFovDegrees = 35;
  constexpr double kElevation = 20 * kDegree;
  const double radius = std::hypot(high.x() - low.x(), high.y() - low.y(), high.z() - low.z()) / 2;
  const double distance = (radius > 0 ? radius : 1) / std::sin(kFovDegrees / 2 * kDegree);

  std::vector<View> views(count);
  for (unsigned i = 0; i < count; ++i) {
    v1::Camera& camera = views[i].camera;
    camera.set_fov_degrees(kFovDegrees);
    v1::Vector3& centre = *camera.mutable_target();
    centre.set_x(std::midpoint(low.x(), high.x()));
    centre.set_y(std::midpoint(low.y(), high.y()));
    centre.set_z(std::midpoint(low.z(), high.z()));
    const double angle = 360 * kDegree * i / count;
    v1::Vector3& position = *camera.mutable_position();
    position.set_x(centre.x() + distance * std::cos(kElevation) * std::sin(angle));
    position.set_y(centre.y() + distance * std::sin(kElevation));
    position.set_z(centre.z() + distance * std::cos(kElevation) * std::cos(angle));
  }
  return views;
}

}  // namespace splatlight::client
