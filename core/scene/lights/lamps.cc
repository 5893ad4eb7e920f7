#include "core/scene/lights/lamps.h"

#include "core/base/parallel.h"
#include "core/math/warp.h"
#include "core/scene/materials/surface.h"

namespace splatlight {
namespace {

/// Instancing can multiply emitters past any memory. Bounce rays still find those left out.
constexpr size_t kMostPanels = 4'000'000;
constexpr uint32_t kNoPanels = ~0U;

Rgb emitted(std::span<const Image> images, const TriangleHit& hit) {
  const Surface surface(images, hit);
  return surface.emission() * surface.opacity();
}

/// Never zero for a texture, whose bright spots a few samples may miss.
float mean_emission(std::span<const Image> images, const Placement& placement, uint32_t triangle) {
  const float factor = mean_of(placement.material->emission);
  if (!placement.material->emission_texture) return factor;
  constexpr uint32_t kSamples = 8;
  float sum = 0;
  for (uint32_t i = 0; i < kSamples; ++i) {
    const Vec2 weights = sample_triangle(Sampler{triangle, i}.get(0));
    sum += mean_of(emitted(images, {&placement, triangle, weights}));
  }
  return sum / kSamples + 0.002F * factor;
}

}  // namespace

Lamps::Lamps(std::span<const Placement> placements, std::span<const Image> images,
             std::span<const PunctualLight> lights, WorldPoint model_origin)
    : placements_(placements), images_(images) {
  std::vector<LightBounds> bounds;
  for (const Placement& placement : placements) {
    const size_t count = placement.mesh->triangles.size();
    const bool sampled = is_emissive(*placement.material) && panels_.size() + count <= kMostPanels;
    first_panel_.push_back(sampled ? uint32_t(panels_.size()) : kNoPanels);
    for (uint32_t triangle = 0; sampled && triangle < count; ++triangle) {
      const Triangle shape(placement, triangle);
      const Panel panel{shape.corner,
                        shape.first,
                        shape.second,
                        shape.normal,
                        shape.clearance,
                        shape.area(),
                        placement.material->double_sided ? -1.F : 1.F};
      panels_.push_back({panel, triangle, &placement});
      LightBounds& light = bounds.emplace_back(
          LightBounds{.intensity = shape.area() * mean_emission(images, placement, triangle),
                      .axis = shape.normal,
                      .spread = 0,
                      .two_sided = placement.material->double_sided});
      for (const Vec2 corner : {Vec2(0), Vec2(1, 0), Vec2(0, 1)}) light.box.add(shape.at(corner));
    }
  }
  for (const PunctualLight& light : lights) {
    if (light.type == PunctualLight::Type::kDirectional) continue;
    const bool spot = light.type == PunctualLight::Type::kSpot;
    const float outer = std::cos(light.outer_cone);
    const float scale = spot ? 1 / std::max(std::cos(light.inner_cone) - outer, 1e-3F) : 0;
    const Vec3 position(light.position - model_origin);
    bulbs_.push_back({position, light.direction, light.intensity, light.range, scale,
                      spot ? -outer * scale : 1});
    bounds.push_back({.box = {position, position},
                      .intensity = mean_of(light.intensity),
                      .axis = spot ? light.direction : Vec3(0),
                      .spread = spot ? 0.F : 1.F});
  }
  tree_ = LightTree(bounds);
}

LightSample Lamps::Bulb::sample(Vec3 point) const {
  const float away = distance(position, point);
  if (!(away > 1e-9F)) return {};
  const Vec3 direction = (position - point) / away;
  const float cone = square(saturate(cone_offset - dot(direction, axis) * cone_scale));
  const float fade = saturate(1 - square(square(away / range)));
  return {direction, away * (1 - 1e-5F), intensity * (cone * fade / square(away))};
}

Rgb Lamps::radiance(const Emitter& emitter, Vec3 point, const LightSample& sample) const {
  const Material& material = *emitter.placement->material;
  if (!material.emission_texture && material.alpha_mode == AlphaMode::kOpaque) {
    return material.emission;
  }
  if (!sample) return Rgb(0);
  const Triangle shape(*emitter.placement, emitter.triangle);
  const float reach = dot(shape.corner - point, shape.normal) / dot(sample.direction, shape.normal);
  const Vec2 weights = shape.weights_at(point + sample.direction * reach);
  return emitted(images_, {emitter.placement, emitter.triangle, weights});
}

void Lamps::sample_chosen(std::span<const LightQuery> queries,
                          std::span<const LightTree::Choice> choices,
                          std::span<const float> second_numbers,
                          std::span<LightSample> samples) const {
  for (size_t first = 0; first < queries.size() && !panels_.empty(); first += kLanes) {
    const auto at = [&](size_t lane) { return std::min(first + lane, queries.size() - 1); };
    const auto panel = [&](size_t lane) -> auto& {
      return panels_[std::min<size_t>(choices[at(lane)].light, panels_.size() - 1)].panel;
    };
    const LightSampleOf<Lanes> found = sample_panels(
        widen<Panels>(panel),
        widen<Lanes3>([&](size_t lane) { return queries[at(lane)].receiver.position; }),
        widen<Lanes2>(
            [&](size_t lane) { return Vec2(choices[at(lane)].u, second_numbers[at(lane)]); }));
    for (size_t i = first; i <= at(kLanes - 1); ++i) copy_lane(found, i - first, samples[i]);
  }
  for (size_t i = 0; i < queries.size(); ++i) {
    const uint32_t lamp = choices[i].light;
    const Vec3 point = queries[i].receiver.position;
    if (lamp < panels_.size()) {
      samples[i].light *= radiance(panels_[lamp], point, samples[i]);
    } else {
      samples[i] = bulbs_[lamp - panels_.size()].sample(point);
    }
  }
}

[[gnu::flatten]] void Lamps::sample(std::span<const LightQuery> queries,
                                    std::span<LightSample> samples) const {
  constexpr size_t kAtOnce = 32;
  for (size_t first = 0; first < queries.size(); first += kAtOnce) {
    const auto some = queries.subspan(first, std::min(kAtOnce, queries.size() - first));
    std::array<LightTree::Choice, kAtOnce> choices;
    std::array<float, kAtOnce> second_numbers;
    for (size_t i = 0; const auto& [receiver, sampler, dimension] : some) {
      // One number picks the lamp and then the point on it, which stratifies over all together.
      const Vec2 u = sampler.get(dimension);
      const bool many = panels_.size() + bulbs_.size() > 256;
      choices[i].u = u.x + (many ? sampler.get(dimension + 1).x * 0x1p-24 : 0);
      second_numbers[i++] = u.y;
    }
    tree_.pick(some, choices);
    sample_chosen(some, choices, second_numbers, samples.subspan(first));
    for (size_t i = 0; i < some.size(); ++i) {
      LightSample& sample = samples[first + i];
      const float chance = choices[i].chance;
      sample.light *= chance > 0 ? 1 / chance : 0;
      sample.density *= chance;
    }
  }
}

LightSample Lamps::sample(const LightQuery& query) const {
  LightSample found;
  sample({&query, 1}, {&found, 1});
  return found;
}

float Lamps::density(const Receiver& receiver, const Contact& contact) const {
  const uint32_t first = first_panel_[size_t(contact.hit.placement - placements_.data())];
  if (first == kNoPanels) return 0;
  const uint32_t panel = first + contact.hit.triangle;
  const float chance = tree_.chance(receiver, panel);
  return chance > 0
             ? chance * panel_density(panels_[panel].panel, receiver.position, contact.position)
             : 0;
}

size_t Lamps::bytes() const {
  return bytes_of(panels_) + bytes_of(bulbs_) + bytes_of(first_panel_) + tree_.bytes();
}

size_t Lamps::estimate_bytes(size_t lamps) { return std::min(lamps, kMostPanels) * 320; }

}  // namespace splatlight
