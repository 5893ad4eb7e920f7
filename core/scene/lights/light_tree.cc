#include "core/scene/lights/light_tree.h"

#include <numeric>

#include "core/math/parallel.h"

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

LightTree::LightTree(std::span<const LightBounds> lights) : slots_(lights.size()) {
  if (lights.empty()) return;
  std::vector<uint32_t> members(lights.size());
  std::iota(members.begin(), members.end(), 0);
  build(lights, members, 0);
}

uint32_t LightTree::build(std::span<const LightBounds> lights, std::span<uint32_t> members,
                          uint32_t slot) {
  const auto index = uint32_t(nodes_.size());
  nodes_.emplace_back();
  Node node{.slot = slot};
  int place = 0;
  const auto adopt = [&](std::span<uint32_t> group) {
    if (group.empty()) return;
    const LightBounds bounds = merge(lights, group);
    for (int axis = 0; axis < 3; ++axis) {
      node.centre[axis][place] = bounds.box.centre()[axis];
      node.half_size[axis][place] = bounds.box.size()[axis] / 2;
      node.axis[axis][place] = bounds.axis[axis];
    }
    node.radius[place] = std::max(length(bounds.box.size()) / 2, 1e-9F);
    node.intensity[place] = bounds.intensity;
    node.spread[place] = bounds.spread;
    node.back[place] = bounds.two_sided ? -1 : 1;
    const uint32_t own = index * kWidth + place;
    if (group.size() == 1) slots_[group[0]] = own;
    node.children[place++] = group.size() == 1 ? group[0] + kLight : build(lights, group, own);
  };
  const size_t middle = split(lights, members);
  for (const std::span<uint32_t> half : {members.first(middle), members.subspan(middle)}) {
    const size_t quarter = split(lights, half);
    adopt(half.first(quarter));
    adopt(half.subspan(quarter));
  }
  nodes_[index] = node;
  return index;
}

Vec4 LightTree::Node::weights(const Receiver& receiver) const {
  Vec4 result;
  const Vec3 at = receiver.position;
  const Vec3 normal = receiver.normal;
  const float all_around = normal == Vec3(0) ? 1 : 0;
  // The vector types' own operators would keep the compiler from vectorising this.
  const auto lane = [](const Vec4& lanes, int i) { return (&lanes.x)[i]; };
#pragma omp simd
  for (int i = 0; i < kWidth; ++i) {
    const float x = lane(centre[0], i) - at.x;
    const float y = lane(centre[1], i) - at.y;
    const float z = lane(centre[2], i) - at.z;
    const auto along = [&](float a, float b, float c) { return a * x + b * y + c * z; };
    const auto reach = [&](float a, float b, float c) {
      return std::abs(a) * lane(half_size[0], i) + std::abs(b) * lane(half_size[1], i) +
             std::abs(c) * lane(half_size[2], i);
    };
    // A light that may reach the receiver never weighs nothing.
    const float squared = along(x, y, z) + 0.25F * square(lane(radius, i));
    const float inverse = 1 / std::sqrt(squared);
    const float height = along(normal.x, normal.y, normal.z);
    const float top = height + reach(normal.x, normal.y, normal.z);
    const float receiving = larger(height, 0.5F * top) * inverse + all_around;
    const float ax = lane(axis[0], i);
    const float ay = lane(axis[1], i);
    const float az = lane(axis[2], i);
    const float facing = larger(-along(ax, ay, az), -along(ax, ay, az) * lane(back, i));
    const float emitting =
        (facing + reach(ax, ay, az)) * inverse + lane(spread, i) * (1 + lane(radius, i) * inverse);
    (&result.x)[i] =
        lane(intensity, i) * saturate(receiving) * saturate(emitting) * square(inverse);
  }
  return result;
}

LightTree::Choice LightTree::pick(const Receiver& receiver, double& u) const {
  Choice choice{0, 1};
  while (choice.light < kLight) {
    const Node& node = nodes_[choice.light];
    const Vec4 weights = node.weights(receiver);
    std::array<double, kWidth + 1> below{};
    for (int i = 0; i < kWidth; ++i) below[i + 1] = below[i] + (&weights.x)[i];
    const double total = below[kWidth];
    if (!std::isnormal(total)) return {};
    u *= total;
    const int place = int(u >= below[1]) + int(u >= below[2]) + int(u >= below[3]);
    const double weight = below[place + 1] - below[place];
    u = std::min((u - below[place]) / weight, 1 - 1e-7);
    choice = {node.children[place], choice.chance * float(weight / total)};
  }
  return {choice.light - kLight, choice.chance};
}

float LightTree::chance(const Receiver& receiver, uint32_t light) const {
  float chance = 1;
  for (uint32_t slot = slots_[light];; slot = nodes_[slot / kWidth].slot) {
    const Vec4 weights = nodes_[slot / kWidth].weights(receiver);
    const float own = weights[int(slot % kWidth)];
    if (own == 0 || !std::isfinite(own)) return 0;
    chance *= own / (weights.x + weights.y + weights.z + weights.w);
    if (slot < kWidth) return chance;
  }
}

size_t LightTree::bytes() const { return bytes_of(nodes_) + bytes_of(slots_); }

}  // namespace splatlight
