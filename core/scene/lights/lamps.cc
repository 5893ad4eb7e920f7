#include "core/scene/lights/lamps.h"

#include "core/math/parallel.h"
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

SphericalTriangle seen_from(const Triangle& shape, Vec3 point) {
  const Vec3 corner = shape.corner - point;
  return {corner, corner + shape.first, corner + shape.second};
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
      panels_.push_back({shape, &placement, triangle, shape.area()});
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

bool Lamps::Panel::looms_over(Vec3 point) const {
  const Vec3 away = shape.at(Vec2(1.F / 3)) - point;
  const float squared = length_squared(away);
  return area * std::abs(dot(away, shape.normal)) > 0.05F * squared * std::sqrt(squared);
}

float Lamps::Panel::density(Vec3 point, Vec3 on_panel) const {
  if (looms_over(point)) return 1 / seen_from(shape, point).solid_angle();
  const float squared = length_squared(on_panel - point);
  return squared * std::sqrt(squared) / (area * std::abs(dot(on_panel - point, shape.normal)));
}

LightSample Lamps::Panel::sample(Vec3 point, Vec2 u, std::span<const Image> images) const {
  const Material& material = *placement->material;
  const float height = dot(point - shape.corner, shape.normal);
  if ((material.double_sided ? std::abs(height) : height) <= 2 * shape.clearance) return {};
  LightSample sample;
  if (looms_over(point)) {
    const SphericalTriangle directions = seen_from(shape, point);
    sample.direction = directions.sample(u);
    sample.distance = -height / dot(sample.direction, shape.normal);
    sample.density = 1 / directions.solid_angle();
  } else {
    const Vec3 away = shape.at(sample_triangle(u)) - point;
    sample.distance = length(away);
    sample.direction = away * (1 / sample.distance);
    sample.density = square(sample.distance) * sample.distance / (area * std::abs(height));
  }
  const bool usable = sample.distance > 0 && sample.distance < kInfinity && sample.density > 0;
  if (!usable) return {};
  sample.light = material.emission;
  if (material.emission_texture || material.alpha_mode != AlphaMode::kOpaque) {
    const Vec2 weights = shape.weights_at(point + sample.direction * sample.distance);
    sample.light = emitted(images, {placement, triangle, weights});
  }
  sample.light *= 1 / sample.density;
  sample.distance *= 1 - 1e-5F - 2 * shape.clearance / std::abs(height);
  return sample;
}

LightSample Lamps::Bulb::sample(Vec3 point) const {
  const float away = distance(position, point);
  if (!(away > 1e-9F)) return {};
  const Vec3 direction = (position - point) / away;
  const float cone = square(saturate(cone_offset - dot(direction, axis) * cone_scale));
  const float fade = saturate(1 - square(square(away / range)));
  return {direction, away * (1 - 1e-5F), intensity * (cone * fade / square(away))};
}

LightSample Lamps::sample(const Receiver& receiver, Sampler sampler, uint32_t dimension) const {
  // One number picks the lamp and then the point on it, which stratifies over all lamps together.
  const Vec2 u = sampler.get(dimension);
  double first = u.x;
  if (panels_.size() + bulbs_.size() > 256) first += sampler.get(dimension + 1).x * 0x1p-24;
  const auto [lamp, chance] = tree_.pick(receiver, first);
  if (!(chance > 0)) return {};
  LightSample sample = lamp < panels_.size()
                           ? panels_[lamp].sample(receiver.position, {first, u.y}, images_)
                           : bulbs_[lamp - panels_.size()].sample(receiver.position);
  sample.light *= 1 / chance;
  sample.density *= chance;
  return sample;
}

float Lamps::density(const Receiver& receiver, const Contact& contact) const {
  const uint32_t first = first_panel_[size_t(contact.hit.placement - placements_.data())];
  if (first == kNoPanels) return 0;
  const uint32_t panel = first + contact.hit.triangle;
  const float chance = tree_.chance(receiver, panel);
  return chance > 0 ? chance * panels_[panel].density(receiver.position, contact.position) : 0;
}

size_t Lamps::bytes() const {
  return bytes_of(panels_) + bytes_of(bulbs_) + bytes_of(first_panel_) + tree_.bytes();
}

size_t Lamps::estimate_bytes(size_t lamps) { return std::min(lamps, kMostPanels) * 320; }

}  // namespace splatlight
