// Vectors and colours, to and from their messages.
#pragma once

#include "core/math/vector.h"
#include "splatlight/v1/scene.pb.h"

namespace splatlight::importer {

inline void set(v1::Vector3* message, glm::dvec3 value) {
  message->set_x(value.x);
  message->set_y(value.y);
  message->set_z(value.z);
}

inline void set(v1::Color* message, Rgb value) {
  message->set_r(value.r);
  message->set_g(value.g);
  message->set_b(value.b);
}

inline glm::dvec3 get(const v1::Vector3& message) {
  return {message.x(), message.y(), message.z()};
}
inline Rgb get(const v1::Color& message) { return {message.r(), message.g(), message.b()}; }

}  // namespace splatlight::importer
