#include "core/splats/light.h"

#include <bit>
#include <utility>

#include "core/splats/gather.h"
#include "core/tune.h"

namespace splatlight {
namespace {

constexpr int kMostBounces = 128;
constexpr size_t kGroupsInTask = 16;

/// How many end points each splat owns.
std::vector<float> count_owned(size_t splat_count, const SplatTree& tree,
                               std::span<const EndPoint> ends, const Control& control) {
  const auto locate = [&](size_t begin, size_t end, std::vector<uint32_t>& owners) {
    const std::vector<SurfacePoint> points(&ends[begin], &ends[begin] + (end - begin));
    owners.resize(points.size());
    tree.locate(points, owners);
  };
  std::vector<float> counts(splat_count);
  for (const uint32_t owner : collect_ranges<uint32_t>(ends.size(), 512, control, {}, locate)) {
    if (owner != kNoSplat) ++counts[owner];
  }
  return counts;
}

/// What the splats reflect of `light` from each other.
std::vector<Rgb> bounce(std::span<const GatherGroup> groups, const std::vector<Rgb>& light,
                        const Control& control) {
  std::vector<Rgb> next(light.size(), Rgb(0));
  for_ranges(groups.size(), kGroupsInTask, control, {}, [&](size_t begin, size_t end) {
    for (const GatherGroup& group : groups.subspan(begin, end - begin)) {
      std::array<Rgb, GatherGroup::kSize> seen{};
      for (const GatherGroup::Link link : group.links) seen[link.member] += light[link.source];
      for (const auto& [link, tint] : group.tinted_links) {
        seen[link.member] += tint * light[link.source];
      }
      for (size_t i = 0; const GatherGroup::Member& member : group.members) {
        next[member.splat] = member.albedo * seen[i++] / float(member.rays);
      }
    }
  });
  return next;
}

/// Adds bounce after bounce. Once they fade at a steady rate, the rest is a geometric series.
std::vector<Rgb> sum_bounces(std::span<const GatherGroup> groups, size_t splat_count,
                             const Control& control) {
  std::vector<Rgb> latest(splat_count);
  for (const GatherGroup& group : groups) {
    for (const GatherGroup::Member& member : group.members) latest[member.splat] = member.direct;
  }
  std::vector<Rgb> total = latest;
  for (int round = 1;; ++round) {
    const std::vector<Rgb> before = std::exchange(latest, bounce(groups, latest, control));
    // Each splat counts by its own brightness, so that a dim room converges as a bright one does.
    glm::dvec3 sum_before(1e-30);
    glm::dvec3 sum_latest(0);
    size_t changing = 0;
    for (size_t i = 0; i < splat_count; ++i) {
      total[i] += latest[i];
      const float scale = 1 / (max_of(total[i]) + 1e-30F);
      sum_before += before[i] * scale;
      sum_latest += latest[i] * scale;
      changing += size_t(max_of(latest[i]) * scale > 0.01F);
    }
    if (changing > splat_count / 100 && round < kMostBounces) continue;
    const Rgb fading(min(sum_latest / sum_before, 0.99));
    for (size_t i = 0; i < splat_count; ++i) total[i] += latest[i] * fading / (1.F - fading);
    return total;
  }
}

}  // namespace

std::vector<SplatLight> solve_light(const Scene& scene, std::span<const Splat> splats,
                                    const SplatTree& tree, std::span<const EndPoint> ends,
                                    const Control& control) {
  const std::vector<float> owned = count_owned(splats.size(), tree, ends, control);
  std::vector<GatherGroup> groups((splats.size() + GatherGroup::kSize - 1) / GatherGroup::kSize);
  for (uint32_t i = 0; i < splats.size(); ++i) {
    static const float per_end = tune("GATHER", 6), least = tune("LEAST", 16);
    const auto rays =
        std::bit_floor(uint32_t(std::clamp(1.4F * per_end * owned[i], least, 1024.F)));
    groups[i / GatherGroup::kSize].members.push_back({.splat = i, .rays = rays});
  }
  for_ranges(groups.size(), 1, control, "light", [&](size_t i, size_t) {
    gather(scene, splats, tree, uint32_t(tune("LSEED", 0)), groups[i]);
  });

  const std::vector<Rgb> radiance = sum_bounces(groups, splats.size(), control);
  std::vector<SplatLight> lights;
  static const float detail = tune("DETAIL", 1);
  for (size_t i = 0; const Splat& splat : splats) {
    lights.push_back({radiance[i++], splat.matte ? detail * splat.radius : kInfinity, splat.plain});
  }
  return lights;
}

}  // namespace splatlight
