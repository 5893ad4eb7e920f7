#include "core/scene/lights/light_tree.h"

#include <numeric>

#include "core/base/parallel.h"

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
      node.centre[axis].raw[place] = bounds.box.centre()[axis];
      node.half_size[axis].raw[place] = bounds.box.size()[axis] / 2;
      node.axis[axis].raw[place] = bounds.axis[axis];
    }
    node.radius.raw[place] = std::max(length(bounds.box.size()) / 2, 1e-9F);
    node.intensity.raw[place] = bounds.intensity;
    node.spread.raw[place] = bounds.spread;
    node.back.raw[place] = bounds.two_sided ? -1 : 1;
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

Lanes LightTree::Node::weights(const Receiver& receiver) const {
  const Lanes3 away = centre - Lanes3(receiver.position);
  const auto reach = [&](const Lanes3& along) {
    return dot(Lanes3(abs(along.x), abs(along.y), abs(along.z)), half_size);
  };
  // A light that may reach the receiver never weighs nothing.
  const Lanes inverse = 1 / sqrt(length_squared(away) + 0.25F * square(radius));
  const Lanes height = dot(Lanes3(receiver.normal), away);
  const Lanes top = height + reach(Lanes3(receiver.normal));
  const float all_around = length_squared(receiver.normal) == 0 ? 1 : 0;
  const Lanes receiving = larger(height, 0.5F * top) * inverse + all_around;
  const Lanes facing = larger(-dot(axis, away), -dot(axis, away) * back);
  const Lanes emitting = (facing + reach(axis)) * inverse + spread * (1 + radius * inverse);
  return intensity * saturate(receiving) * saturate(emitting) * square(inverse);
}

void LightTree::Node::descend(const Receiver& receiver, Choice& choice) const {
  const Lanes weight = weights(receiver);
  std::array<double, kWidth + 1> below{};
#pragma GCC unroll 4
  for (int i = 0; i < kWidth; ++i) below[i + 1] = below[i] + weight[i];
  const double total = below[kWidth];
  if (!std::isnormal(total)) {
    choice = {.light = kLight, .chance = 0};
    return;
  }
  const double u = choice.u * total;
  const int place = int(u >= below[1]) + int(u >= below[2]) + int(u >= below[3]);
  const double own = below[place + 1] - below[place];
  choice = {std::min((u - below[place]) / own, 1 - 1e-7), children[place],
            choice.chance * float(own / total)};
}

[[gnu::flatten]] void LightTree::pick(std::span<const LightQuery> queries,
                                      std::span<Choice> choices) const {
  // Level by level, so that the processor can work on the next choice while one waits.
  for (uint32_t all = 0; all < kLight;) {
    all = kLight;
    for (size_t i = 0; i < queries.size(); ++i) {
      Choice& choice = choices[i];
      if (choice.light < kLight) nodes_[choice.light].descend(queries[i].receiver, choice);
      all &= choice.light;
    }
  }
  for (Choice& choice : choices) choice.light &= ~kLight;
}

float LightTree::chance(const Receiver& receiver, uint32_t light) const {
  float chance = 1;
  for (uint32_t slot = slots_[light];; slot = nodes_[slot / kWidth].slot) {
    const Lanes weights = nodes_[slot / kWidth].weights(receiver);
    const float own = weights[slot % kWidth];
    if (own == 0 || !std::isfinite(own)) return 0;
    chance *= own / (weights[0] + weights[1] + weights[2] + weights[3]);
    if (slot < kWidth) return chance;
  }
}

size_t LightTree::bytes() const { return bytes_of(nodes_) + bytes_of(slots_); }

}  // namespace splatlight
