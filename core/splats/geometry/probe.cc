#include "core/splats/geometry/probe.h"

#include <utility>

#include "core/math/warp.h"

namespace splatlight {
namespace {

/// How far the surface may rise or fall away from a splat, over its radius. The whole tolerance
/// would fatten silhouettes.
constexpr float kSlope = kTolerance / 2;

class Prober {
 public:
  Prober(const Scene& scene, Splat& splat, const Surface& centre)
      : scene_(scene), splat_(splat), centre_(centre), basis_(splat.normal) {}

  /// Rays along the surface, rising slightly, meet whatever stands on it.
  void trim_at_walls() {
    constexpr size_t kProbes = 16;
    Queue<Segment> probes;
    for (size_t i = 0; i < kProbes; ++i) {
      const Vec3 rising = normalize(direction(i, kProbes) + splat_.normal * kSlope);
      probes.push({{centre_.above(), rising}, 1.05F * splat_.radius});
    }
    Queue<Hit> hits;
    hits.resize(kProbes);
    scene_.tracer().intersect(probes, hits, Coherent::kYes);
    float* const distances = hits.column(&Hit::t).words;
    for (size_t round = 0; round < kProbes; ++round) {
      const auto nearest = size_t(std::min_element(distances, distances + kProbes) - distances);
      const Surface wall = scene_.surface_at(probes[nearest].ray, hits[nearest]);
      hits.set(nearest, {});
      if (!wall) return;
      const Vec3 ahead = direction(nearest, kProbes);
      const float reach = dot(wall.position - splat_.centre, ahead);

      const Vec3 across = splat_.normal * dot(wall.normal, splat_.normal) - wall.normal;
      const float steepness = length(across);
      if (steepness < 0.3F) {
        if (reach < splat_.extent(ahead)) cut({ahead, reach});
        continue;
      }
      // A leaning wall is nearest either where the probe met it or at its foot.
      const Vec3 outward = across / steepness;
      const float foot = dot(splat_.centre - wall.position, wall.normal) / steepness;
      // The facets of one round thing would use up the lines.
      if (reach > splat_.extent(ahead) && is_behind_a_line(outward)) continue;
      cut({outward, smaller(foot, reach * dot(ahead, outward))});
    }
  }

  /// Rays down through the rim find where the surface ends, or curves away.
  void trim_at_edges() {
    constexpr size_t kProbes = 8;
    // Far apart first: one cut then often settles the directions in between.
    for (const size_t i : {0, 4, 2, 6, 1, 5, 3, 7}) trim_towards(direction(i, kProbes));
  }

 private:
  [[nodiscard]] Vec3 direction(size_t index, size_t count) const {
    return basis_.to_world({unit_circle(float(index) / float(count)), 0});
  }

  [[nodiscard]] bool is_behind_a_line(Vec3 outward) const {
    return std::any_of(splat_.edges.begin(), splat_.edges.end(),
                       [&](Vec3 edge) { return dot(edge, outward) > 0.8F * length(edge); });
  }

  void cut(Cut line) {
    line.distance = larger(line.distance - splat_.margin(), splat_.margin() / 2);
    splat_.trim(line);
  }

  [[nodiscard]] Surface support(Vec3 offset) const { return surface_under(scene_, splat_, offset); }

  /// The edge through which a walk from the centre leaves a triangle, as seen along the normal,
  /// and how far it has walked by then.
  [[nodiscard]] std::pair<Cut, float> exit(const Hit& hit, Vec3 ahead) const {
    const Triangle triangle = MeshPoint(scene_.view().geometry, hit).triangle();
    const Vec3 first = triangle.corner - splat_.centre;
    const std::array corners{first, first + triangle.first, first + triangle.second, first};
    const float turn = dot(cross(triangle.first, triangle.second), splat_.normal);
    std::pair<Cut, float> nearest{{}, kInfinity};
    for (size_t i = 0; i < 3; ++i) {
      const Vec3 outward =
          cross(corners[i + 1] - corners[i], splat_.normal) * std::copysign(1.F, turn);
      const float closing = dot(outward, ahead);
      const float walked = dot(outward, corners[i]) / closing;
      if (closing <= 0 || walked >= nearest.second) continue;
      const Vec3 unit = unit_or(outward, ahead);
      nearest = {{unit, dot(unit, corners[i])}, walked};
    }
    return nearest;
  }

  /// Narrows down where the surface ends: by its triangles' edges, which gives the exact line if
  /// they are large, and by halving, which gets close if they are small.
  void trim_towards(Vec3 ahead) {
    Surface last = centre_;
    float inside = 0;
    float outside = splat_.extent(ahead);
    if (exit(last.hit, ahead).second >= outside || support(ahead * outside)) return;
    for (int round = 0; round < 3; ++round) {
      const auto [edge, walked] = exit(last.hit, ahead);
      if (const float beyond = walked + splat_.margin(); beyond >= inside && walked < outside) {
        const Surface next = support(ahead * beyond);
        if (!next) return cut(edge);
        last = next;
        inside = beyond;
      }
      const float middle = (inside + outside) / 2;
      const Surface next = support(ahead * middle);
      (next ? inside : outside) = middle;
      if (next) last = next;
    }
    // Where the surface curves away, the line follows its contour, along a tube as across a ball.
    const Vec3 tilt = last.normal - splat_.normal * dot(last.normal, splat_.normal);
    const Vec3 downhill = length_squared(tilt) > 1e-3F ? normalize(tilt) : ahead;
    const Vec3 outward = dot(downhill, ahead) > 0.1F ? downhill : ahead;
    cut({outward, dot(outward, ahead) * (inside + outside) / 2});
  }

  const Scene& scene_;
  Splat& splat_;
  const Surface& centre_;
  Basis<float> basis_;
};

}  // namespace

[[gnu::flatten]] Surface surface_under(const Scene& scene, const Splat& splat, Vec3 offset) {
  // It starts no higher than the wall probes went, and so on the same side of everything.
  const float height =
      kSlope * length(offset) + 2e-6F * max_of(abs(splat.centre)) + 1e-5F * splat.fitted_radius;
  const Surface found =
      scene.intersect({splat.centre + offset + splat.normal * height, -splat.normal},
                      height + kSlope * splat.fitted_radius);
  const bool alike =
      found && found.material == splat.material && dot(found.normal, splat.normal) > kAlikeCosine;
  return alike ? found : Surface();
}

void trim_by_probes(const Scene& scene, Splat& splat, const Surface& centre) {
  Prober prober(scene, splat, centre);
  prober.trim_at_walls();
  prober.trim_at_edges();
}

}  // namespace splatlight
