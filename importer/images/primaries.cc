#include "importer/images/primaries.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtx/matrix_operation.hpp>

namespace splatlight::importer {
namespace {

bool are_close(const Primaries& a, const Primaries& b) {
  return std::ranges::equal(a, b, [](float x, float y) { return std::abs(x - y) < 1e-3F; });
}

glm::dvec3 xyz(const Primaries& p, size_t i) {
  return {p[2 * i], p[2 * i + 1], 1.0 - p[2 * i] - p[2 * i + 1]};
}

glm::dvec3 white_of(const Primaries& p) { return xyz(p, 3) / xyz(p, 3).y; }

glm::dmat3 to_xyz(const Primaries& p) {
  const glm::dmat3 axes(xyz(p, 0), xyz(p, 1), xyz(p, 2));
  return axes * glm::diagonal3x3(inverse(axes) * white_of(p));
}

/// Bradford's chromatic adaptation.
glm::dmat3 adapt(glm::dvec3 from, glm::dvec3 to) {
  const glm::dmat3 cones(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
  return inverse(cones) * glm::diagonal3x3((cones * to) / (cones * from)) * cones;
}

}  // namespace

glm::mat3 to_rgb(const Primaries& primaries) {
  if (are_close(primaries, kSrgb)) return glm::mat3(1);
  const glm::dmat3 from_xyz = inverse(to_xyz(kSrgb));
  if (are_close(primaries, kXyz)) return from_xyz;  // It has no white to be kept.
  const glm::dmat3 matrix =
      from_xyz * adapt(white_of(primaries), white_of(kSrgb)) * to_xyz(primaries);
  return std::isnormal(determinant(matrix)) ? glm::mat3(matrix) : glm::mat3(1);
}

}  // namespace splatlight::importer
