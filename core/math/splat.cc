#include "core/math/splat.h"

namespace splatlight {
namespace {

void trim_ellipse(Splat& splat, const Cut& cut) {
  Vec3& first = splat.edges[0];
  Vec3& second = splat.edges[1];
  if (first == Vec3(0)) {
    first = cut.outward / cut.distance;
    second = cross(splat.normal, cut.outward) / splat.radius;
    return;
  }
  // The squares of how far each half axis reaches towards the line, as parts of its distance.
  const float by_first = square(dot(first, cut.outward) / (length_squared(first) * cut.distance));
  const float by_second =
      square(dot(second, cut.outward) / (length_squared(second) * cut.distance));
  if (by_first + by_second <= 1) return;
  // These shares of the room leave the most area.
  const float first_share = smaller(by_first, std::clamp(1 - by_second, 0.5F, 0.999F));
  if (by_first > first_share) first *= std::sqrt(by_first / first_share);
  if (by_second > 1 - first_share) second *= std::sqrt(by_second / (1 - first_share));
  splat.radius = smaller(splat.radius, 1 / smaller(length(first), length(second)));
}

void trim_clipped(Splat& splat, const Cut& cut) {
  Vec3 spare = cut.outward / cut.distance;
  for (Vec3& edge : splat.edges) {
    // A line that is there already only moves in.
    const float nearness = length(edge);
    if (dot(edge, cut.outward) <= 0.99999F * nearness) continue;
    edge *= larger(1 / (nearness * cut.distance), 1);
    return;
  }
  // The nearest lines stay. The one left over shortens the radius.
  for (Vec3& edge : splat.edges) {
    if (length_squared(spare) > length_squared(edge)) std::swap(edge, spare);
  }
  if (spare != Vec3(0)) splat.radius = smaller(splat.radius, 1 / length(spare));
}

}  // namespace

float Splat::extent(Vec3 direction) const {
  const Vec3 parts(dot(direction, edges[0]), dot(direction, edges[1]), dot(direction, edges[2]));
  return 1 / larger(shape == Shape::kEllipse ? length(parts) : max_of(parts), 1 / radius);
}

bool Splat::holds(Vec3 offset, float growth) const {
  if (length_squared(offset) > square(larger(radius + growth, 0))) return false;
  Vec3 parts;
  for (int i = 0; i < kEdges; ++i) {
    const float room = growth == 0 ? 1 : 1 + growth * length(edges[i]);
    if (room <= 0) return false;
    parts[i] = dot(offset, edges[i]) / room;
  }
  return (shape == Shape::kEllipse ? length_squared(parts) : max_of(parts)) <= 1;
}

void Splat::trim(const Cut& cut) {
  if (cut.distance >= radius) return;
  if (shape == Shape::kDisc) radius = cut.distance;
  if (shape == Shape::kEllipse) trim_ellipse(*this, cut);
  if (shape == Shape::kClipped) trim_clipped(*this, cut);
}

Box Splat::bounds() const {
  const Vec3 parts = normal * normal;
  const Vec3 sines = sqrt(Vec3(parts.y + parts.z, parts.x + parts.z, parts.x + parts.y));
  Vec3 high = radius * sines;
  Vec3 low = high;
  // A line that cuts the disc's furthest point off leaves an end of its chord furthest.
  for (const Vec3 edge : edges) {
    const float squared = length_squared(edge);
    if (squared * square(radius) <= 1) continue;
    const Vec3 foot = edge / squared;
    const Vec3 half_chord =
        abs(cross(normal, edge)) * safe_sqrt((square(radius) - 1 / squared) / squared);
    for (int axis = 0; axis < 3; ++axis) {
      const float lean = edge[axis] * radius / larger(sines[axis], 1e-20F);
      if (lean > 1) high[axis] = smaller(high[axis], half_chord[axis] + foot[axis]);
      if (lean < -1) low[axis] = smaller(low[axis], half_chord[axis] - foot[axis]);
    }
  }
  // A level splat's box stays flat, so that rays which leave its plane never enter it.
  const Vec3 padding = margin() * min(sines * 1e5F, 1.F);
  return {centre - low - padding, centre + high + padding};
}

}  // namespace splatlight
