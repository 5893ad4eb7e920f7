// The directions in which a triangle is seen, sampled as Peters (2021) does.
#pragma once

#include "core/math/elementary.h"

namespace splatlight {

template <class Real>
class SphericalTriangle {
 public:
  /// The corners are relative to the eye.
  SphericalTriangle(const Vector3<Real>& a, const Vector3<Real>& b, const Vector3<Real>& c)
      : a_(normalize(a)),
        b_(normalize(b)),
        c_(normalize(c)),
        volume_(abs(dot(a_, cross(b_, c_)))),
        towards_c_(dot(a_ + b_, c_)),
        along_ab_(1 + dot(a_, b_)),
        solid_angle_(2 * angle_of(volume_, towards_c_ + along_ab_)) {}

  [[nodiscard]] Real solid_angle() const { return solid_angle_; }

  [[nodiscard]] Vector3<Real> sample(const Vector2<Real>& u) const {
    const Vector2<Real> half = unit_circle(u.x * solid_angle_ * (1 / (4 * kPi)));
    const Vector3<Real> axis =
        a_ * (volume_ * half.x - towards_c_ * half.y) + c_ * (along_ab_ * half.y);
    const Vector3<Real> corner = axis * (2 * dot(a_, axis) / length_squared(axis)) - a_;
    const Real far = dot(b_, corner);
    const Real cosine = 1 + (far - 1) * u.y;
    const Real reach = safe_sqrt((1 - cosine * cosine) / larger(1 - far * far, 1e-12F));
    return unit_or(b_ * (cosine - reach * far) + corner * reach, b_);
  }

 private:
  Vector3<Real> a_, b_, c_;
  Real volume_, towards_c_, along_ab_, solid_angle_;
};

}  // namespace splatlight
