#include "importer/meshes/triangulate.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

namespace splatlight::importer {
namespace {

using Point = glm::dvec2;
using Points = std::span<const Point>;
using Ring = std::vector<uint32_t>;

/// Positive if the path through them turns left.
double turn(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Of a counter-clockwise triangle, with its edges.
bool contains(Point a, Point b, Point c, Point p) {
  return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
}

/// As long as twice the area.
glm::dvec3 normal_of(std::span<const glm::dvec3> ring) {
  glm::dvec3 normal(0);
  for (size_t i = 2; i < ring.size(); ++i) {
    normal += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  }
  return normal;
}

bool is_convex(std::span<const glm::dvec3> ring, glm::dvec3 normal) {
  for (size_t i = 0; i < ring.size(); ++i) {
    const glm::dvec3 corner = ring[(i + 1) % ring.size()];
    if (dot(cross(corner - ring[i], ring[(i + 2) % ring.size()] - corner), normal) <= 0)
      return false;
  }
  return true;
}

/// Drops the normal's main axis, so that the outline runs counter-clockwise.
std::vector<Point> flatten(std::span<const glm::dvec3> points, glm::dvec3 normal) {
  const glm::dvec3 size = abs(normal);
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  std::vector<Point> flat;
  for (const glm::dvec3 point : points) {
    flat.emplace_back(point[(axis + 1) % 3], point[(axis + 2) % 3] * glm::sign(normal[axis]));
  }
  return flat;
}

/// The place in `ring` of a corner that `from` can see to its right; the ring's size if none.
size_t visible_corner(Points points, const Ring& ring, Point from) {
  const size_t size = ring.size();
  const auto at = [&](size_t i) { return points[ring[i % size]]; };
  Point hit(INFINITY, from.y);
  Point end = hit;
  for (size_t i = 0; i < size; ++i) {
    const Point a = at(i);
    const Point b = at(i + 1);
    if (a.y > from.y || b.y < from.y || a.y == b.y) continue;
    const double x = a.x + (b.x - a.x) * (from.y - a.y) / (b.y - a.y);
    if (x < from.x || x >= hit.x) continue;
    hit.x = x;
    end = a.y == from.y || (b.y != from.y && a.x > b.x) ? a : b;
  }
  // Of the corners that may hide that edge's end, the one nearest the ray is in sight.
  size_t best = size;
  std::pair<double, double> least(INFINITY, INFINITY);
  for (size_t i = 0; i < size; ++i) {
    const Point p = at(i);
    const bool is_between =
        end.y > from.y ? contains(from, hit, end, p) : contains(from, end, hit, p);
    if (p != end && (!is_between || p.x <= from.x)) continue;
    const Point before = at(i + size - 1);
    const int sides = (turn(before, p, from) >= 0) + (turn(p, at(i + 1), from) >= 0);
    if (sides < (turn(before, p, at(i + 1)) > 0 ? 2 : 1)) continue;
    const std::pair rank(std::atan2(std::abs(p.y - from.y), p.x - from.x), p.x);
    if (rank < least) std::tie(least, best) = std::pair(rank, i);
  }
  return best;
}

/// Makes clockwise holes part of the ring, each by a cut that the ring follows there and back.
void join_holes(Points points, std::vector<Ring> holes, Ring& ring) {
  const auto x_of = [&](uint32_t i) { return points[i].x; };
  for (Ring& hole : holes) std::ranges::rotate(hole, std::ranges::max_element(hole, {}, x_of));
  std::ranges::stable_sort(holes, std::greater(), [&](const Ring& hole) { return x_of(hole[0]); });
  for (Ring& hole : holes) {
    const size_t corner = visible_corner(points, ring, points[hole[0]]);
    if (corner == ring.size()) continue;
    hole.insert(hole.end(), {hole[0], ring[corner]});
    ring.insert(ring.begin() + corner + 1, hole.begin(), hole.end());
  }
}

/// Cuts off corners whose triangles hold no other corner, until one triangle is left.
class EarClipper {
 public:
  EarClipper(Points points, const Ring& ring) : points_(points), ring_(ring) {
    const size_t size = ring.size();
    for (size_t i = 0; i < size; ++i) links_.push_back({(i + size - 1) % size, (i + 1) % size});
    for (size_t i = 0; i < size; ++i) {
      if (!bulges(i)) dents_.push_back(i);
    }
    std::ranges::sort(dents_, {}, [&](size_t i) { return at(i).x; });
  }

  void clip(std::vector<glm::uvec3>& triangles) {
    std::deque<size_t> candidates(ring_.size());
    std::iota(candidates.begin(), candidates.end(), 0);
    size_t left = ring_.size();
    size_t kept = 0;
    const auto cut = [&](size_t i) {
      const auto [before, after, is_cut, waits] = links_[i];
      triangles.emplace_back(ring_[before], ring_[i], ring_[after]);
      links_[i].is_cut = true;
      links_[before].after = kept = after;
      links_[after].before = before;
      --left;
      // Last in line, so that ears stay small and the search among the dents short.
      for (const size_t neighbour : {before, after}) {
        candidates.push_back(neighbour);
        ++links_[neighbour].waits;
      }
    };
    for (; left > 2 && !candidates.empty(); candidates.pop_front()) {
      const size_t i = candidates.front();
      if (--links_[i].waits == 0 && !links_[i].is_cut && is_ear(i)) cut(i);
    }
    while (left > 2) cut(kept);  // What remains has no area, or crosses itself.
  }

 private:
  struct Link {
    size_t before;
    size_t after;
    bool is_cut = false;
    int waits = 1;  ///< How often it is among the candidates.
  };

  [[nodiscard]] Point at(size_t i) const { return points_[ring_[i]]; }
  [[nodiscard]] bool bulges(size_t i) const {
    return turn(at(links_[i].before), at(i), at(links_[i].after)) > 0;
  }

  [[nodiscard]] bool is_ear(size_t i) const {
    const Point a = at(links_[i].before);
    const Point b = at(i);
    const Point c = at(links_[i].after);
    if (a == b || b == c) return true;  // A corner that is given twice would block both of itself.
    if (!bulges(i)) return false;
    const auto x_of = [&](size_t k) { return at(k).x; };
    const auto [least, most] = std::minmax({a.x, b.x, c.x});
    return std::none_of(std::ranges::lower_bound(dents_, least, {}, x_of),
                        std::ranges::upper_bound(dents_, most, {}, x_of), [&](size_t k) {
                          const Point p = at(k);
                          return !links_[k].is_cut && p != a && p != b && p != c &&
                                 contains(a, b, c, p);
                        });
  }

  Points points_;
  const Ring& ring_;
  std::vector<Link> links_;
  std::vector<size_t> dents_;  ///< The corners that did not bulge at the start, by x.
};

}  // namespace

void triangulate(std::span<const glm::dvec3> points, std::span<const uint32_t> hole_starts,
                 std::vector<glm::uvec3>& triangles) {
  const auto outline = points.first(hole_starts.empty() ? points.size() : hole_starts[0]);
  const glm::dvec3 normal = normal_of(outline);
  const auto is_finite = [](glm::dvec3 point) { return std::isfinite(dot(point, point)); };
  if (!std::isnormal(dot(normal, normal)) || !std::ranges::all_of(points, is_finite) ||
      (hole_starts.empty() && is_convex(outline, normal))) {
    for (size_t i = 2; i < outline.size(); ++i) triangles.emplace_back(0, i - 1, i);
    return;
  }
  std::vector<Ring> holes;
  for (size_t i = 0; i < hole_starts.size(); ++i) {
    const size_t end = i + 1 < hole_starts.size() ? hole_starts[i + 1] : points.size();
    Ring hole(end - hole_starts[i]);
    std::iota(hole.begin(), hole.end(), hole_starts[i]);
    const double winding = dot(normal_of(points.subspan(hole_starts[i], hole.size())), normal);
    if (winding > 0) std::ranges::reverse(hole);
    if (winding != 0) holes.push_back(std::move(hole));
  }
  const std::vector<Point> flat = flatten(points, normal);
  Ring ring(outline.size());
  std::iota(ring.begin(), ring.end(), 0);
  join_holes(flat, std::move(holes), ring);
  EarClipper(flat, ring).clip(triangles);
}

void triangulate(std::span<const glm::vec3> positions, std::span<const uint32_t> indices,
                 std::vector<glm::uvec3>& triangles) {
  if (indices.size() == 3) return triangles.push_back({indices[0], indices[1], indices[2]});
  absl::InlinedVector<glm::dvec3, 8> points;
  for (const uint32_t index : indices) points.emplace_back(positions[index]);
  const size_t first = triangles.size();
  triangulate({points.data(), points.size()}, {}, triangles);
  for (glm::uvec3& t : std::span(triangles).subspan(first)) {
    t = {indices[t.x], indices[t.y], indices[t.z]};
  }
}

}  // namespace splatlight::importer
