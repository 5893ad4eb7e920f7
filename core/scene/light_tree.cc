#include "core/scene/light_tree.h"

#include <numeric>

namespace splatlight {
namespace {

LightBounds merge(std::span<const LightBounds> lights, std::span<const uint32_t> members) {
  LightBounds all{.spread = 0};
  for (const uint32_t member : members) {
    const LightBounds& light = lights[member];
    all.box.add(light.box);
    all.intensity += light.intensity;
    all.two_sided |= light.two_sided;
    all.axis += light.two_sided && dot(light.axis, all.axis) < 0 ? -light.axis : light.axis;
  }
  all.axis /= float(members.size());
  for (const uint32_t member : members) {
    const LightBounds& light = lights[member];
    const Vec3 axis = all.two_sided && dot(light.axis, all.axis) < 0 ? -light.axis : light.axis;
    all.spread = std::max(all.spread, light.spread + distance(axis, all.axis));
  }
  return all;
}

/// Parts the lights in the middle of their longest side, and returns the size of the first part.
size_t split(std::span<const LightBounds> lights, std::span<uint32_t> members) {
  if (members.size() <= 2) return members.size() / 2;
  Box centres;
  for (const uint32_t member : members) centres.add(lights[member].box.centre());
  const int axis = centres.longest_axis();
  const auto at = [&](uint32_t member) { return lights[member].box.centre()[axis]; };
  const auto below = size_t(std::count_if(members.begin(), members.end(), [&](uint32_t member) {
    return at(member) < centres.centre()[axis];
  }));
  // A lopsided split would make the tree deep.
  const size_t least = std::max<size_t>(members.size() / 8, members.size() <= 4 ? 2 : 1);
  const size_t first = std::max(std::min(below, members.size() - least), least);
  std::nth_element(members.begin(), members.begin() + ptrdiff_t(first), members.end(),
                   [&](uint32_t a, uint32_t b) { return at(a) < at(b); });
  return first;
}

}  // namespace

LightTree::LightTree(std::span<const LightBounds> lights) : leaves_(lights.size()) {
  if (lights.empty()) return;
  std::vector<uint32_t> members(lights.size());
  std::iota(members.begin(), members.end(), 0);
  build(lights, members, kNone);
}

uint32_t LightTree::build(std::span<const LightBounds> lights, std::span<uint32_t> members,
                          uint32_t parent) {
  const auto node = uint32_t(clusters_.size());
  clusters_.resize(node + LightTreeView::kWidth);
  children_.resize(clusters_.size(), LightTreeView::kLight);
  parents_.resize(clusters_.size(), parent);
  uint32_t next = node;
  const auto adopt = [&](std::span<uint32_t> group) {
    if (group.empty()) return;
    const uint32_t own = next++;
    const LightBounds bounds = merge(lights, group);
    clusters_[own] = {.centre = bounds.box.centre(),
                      .radius = std::max(length(bounds.box.size()) / 2, 1e-9F),
                      .half_size = bounds.box.size() / 2.F,
                      .intensity = bounds.two_sided ? -bounds.intensity : bounds.intensity,
                      .axis = bounds.axis,
                      .spread = bounds.spread};
    if (group.size() == 1) leaves_[group[0]] = own;
    const uint32_t child =
        group.size() == 1 ? group[0] + LightTreeView::kLight : build(lights, group, own);
    children_[own] = child;
  };
  const size_t middle = split(lights, members);
  for (const std::span<uint32_t> half : {members.first(middle), members.subspan(middle)}) {
    const size_t quarter = split(lights, half);
    adopt(half.first(quarter));
    adopt(half.subspan(quarter));
  }
  return node;
}

}  // namespace splatlight
