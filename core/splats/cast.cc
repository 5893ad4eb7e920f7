#include "core/splats/cast.h"

#include "core/base/parallel.h"
#include "core/math/quantile.h"
#include "core/scene/materials/bsdf.h"
#include "core/scene/materials/surface.h"

namespace splatlight {
namespace {

using Kind = FirstRay::Kind;

constexpr int kDiffuseBounces = 5;
constexpr int kMostSteps = 16;
/// Along a ray that grazes more than this, a float cannot say where it lands.
constexpr float kLeastCosine = 0.02F;
constexpr float kShadowRayChance = 0.2F;

/// Follows paths and writes their rays down.
class Caster {
 public:
  Caster(const Scene& scene, RayBatch& batch) : scene_(scene), batch_(batch) {}

  /// Most paths start in the view. Some look all around, for the views in between, and some start
  /// at a lamp, whose room may light the view through no more than a gap.
  void cast(const Lens& lens, Sampler sampler) {
    const Vec2 film = sampler.get(0);
    const float start = sampler.get(1).x;
    const Lamps& lamps = scene_.model().lamps();
    if (start < 0.3F) {
      const Ray ray{lens.position(), sample_sphere(film)};
      if (scene_.model().intersect(ray)) follow(ray, Kind::kCamera, sampler);
    } else if (start < 0.4F && !lamps.empty()) {
      const LightSample lamp = lamps.sample({{lens.position()}, sampler, 2});
      const Vec3 origin = lens.position() + lamp.direction * (0.999F * lamp.distance);
      if (lamp) follow({origin, sample_sphere(film)}, Kind::kBounce, sampler);
    } else {
      follow(lens.ray(film, Vec2(0)), Kind::kCamera, sampler);
    }
  }

 private:
  void follow(Ray ray, Kind kind, Sampler sampler) {
    const Model& model = scene_.model();
    for (int step = 0, bounces = 0; step < kMostSteps; ++step) {
      const Contact contact = model.intersect(ray);
      if (!contact || -dot(ray.direction, contact.normal) >= kLeastCosine) {
        if (contact) batch_.ends.push_back({point_of(contact), uint32_t(batch_.rays.size())});
        batch_.rays.push_back({ray, contact.hit.t, kind});
      }
      if (!contact || bounces == kDiffuseBounces) return;

      const uint32_t dimension = 4 + uint32_t(step) * (Scene::kLightDimensions + 2);
      const Vec2 choices = sampler.get(dimension);
      const Surface surface(model.images(), contact.hit);
      if ((kind == Kind::kCamera && contact.culled()) || choices.x >= surface.opacity()) {
        ray = contact.ray_towards(ray.direction);
        continue;
      }
      if (choices.y < kShadowRayChance) cast_shadows(contact, sampler, dimension + 2);

      // Dark surfaces need splats around them as bright ones do, so paths ignore colour.
      Coating coating = surface.coating(contact, ray.direction);
      coating.color = Rgb(0.8F);
      const Scatter next = sample_coating(coating, ray.direction, sampler.get(dimension + 1));
      if (max_of(next.weight) == 0) return;
      bounces += int(next.spread > 0);
      ray = contact.ray_towards(next.direction);
      kind = Kind::kBounce;
    }
  }

  void cast_shadows(const Contact& contact, Sampler sampler, uint32_t dimension) {
    const Receiver receiver{contact.above(), contact.normal};
    scene_.sample_lights(std::array{LightQuery{receiver, sampler, dimension}}, lights_);
    for (const LightSample& light : lights_) {
      const Ray ray{receiver.position, light.direction};
      if (!light || dot(ray.direction, contact.normal) < kLeastCosine) continue;
      // It stops short, as a curved lamp's own splats stand a little in front of it.
      if (!scene_.model().intersect(ray, light.distance)) {
        batch_.rays.push_back({ray, 0.99F * light.distance, Kind::kShadow});
      }
    }
  }

  const Scene& scene_;
  RayBatch& batch_;
  std::vector<LightSample> lights_;
};

void append(RayBatch& batch, const RayBatch& part, size_t limit) {
  const size_t first = batch.rays.size();
  const size_t taken = std::min(part.rays.size(), limit - first);
  batch.rays.insert(batch.rays.end(), part.rays.begin(), part.rays.begin() + ptrdiff_t(taken));
  for (const EndPoint& end : part.ends) {
    if (end.ray < taken) batch.ends.push_back({end, uint32_t(first + end.ray)});
  }
}

}  // namespace

RayBatch cast_rays(const Scene& scene, std::span<const Camera> viewpoints, size_t count,
                   uint32_t seed, const Control& control) {
  constexpr size_t kPathsInPart = 256;
  constexpr size_t kMostParts = 256;
  std::vector<Lens> lenses;
  for (const Camera& camera : viewpoints) {
    lenses.emplace_back(camera, scene.model().origin(), camera.aspect);
  }
  RayBatch batch;
  batch.rays.reserve(count);
  batch.ends.reserve(count);
  for (size_t cast = 0; batch.rays.size() < count;) {
    const size_t rays_in_part = cast == 0 ? 8 * kPathsInPart : batch.rays.size() / cast + 1;
    std::vector<RayBatch> parts(
        std::min((count - batch.rays.size()) / rays_in_part + 1, kMostParts));
    for_ranges(parts.size(), 1, control, {}, [&](size_t part, size_t) {
      Caster caster(scene, parts[part]);
      for (size_t i = 0; i < kPathsInPart; ++i) {
        const size_t path = (cast + part) * kPathsInPart + i;
        const size_t view = path % lenses.size();
        caster.cast(lenses[view], {mix_bits(seed, uint32_t(view)), uint32_t(path / lenses.size())});
      }
    });
    cast += parts.size();
    for (const RayBatch& part : parts) append(batch, part, count);
    control.report("cast", float(batch.rays.size()) / float(count));
  }
  return batch;
}

float free_path(const RayBatch& batch) {
  const auto median = [&](Kind kind) {
    std::vector<float> lengths;
    for (const FirstRay& ray : batch.rays) {
      if (ray.kind == kind && ray.ends_on_surface()) lengths.push_back(ray.t);
    }
    return quantile(lengths, 0.5F);
  };
  // Around an object in the open, only bounces in its crevices land.
  return larger(median(Kind::kBounce), median(Kind::kCamera) / 3);
}

}  // namespace splatlight
