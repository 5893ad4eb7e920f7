#include "core/scene/wavefront.h"

#include "core/scene/materials/surface.h"

namespace splatlight {
namespace {

constexpr int kMostSteps = 512;
constexpr int kStepsBeforeRoulette = 3;

// A step's dimensions.
constexpr uint32_t kDirection = 0;
constexpr uint32_t kLights = 1;
constexpr uint32_t kAlphaAndRoulette = 1 + Scene::kLightDimensions;

/// The weight of light that a path found, against the light sample of `density()` that also could.
float weight_against_lights(const Path& path, auto density) {
  return path.density == kInfinity ? 1 : mis_weight(path.density, density());
}

void step_on(Path& path, const Ray& ray) {
  path.ray = ray;
  if (++path.steps >= kMostSteps) path.state = Path::State::kDone;
}

}  // namespace

void Wavefront::add_shadow(Vec3 origin, const LightSample& sample, Rgb light, Rgb* sum) {
  const bool worth_a_ray = max_of(light) > 0 && sample.distance > 0;
  if (!worth_a_ray) return;
  shadows_.push_back({light, sample.density < kInfinity, sum});
  shadow_segments_.push_back({{origin, sample.direction}, sample.distance});
}

void Wavefront::run(Coherent coherent) {
  for (; !paths_.empty() || !shadows_.empty(); coherent = Coherent::kNo) {
    before_tracing(paths_);
    drop_finished();
    trace(coherent);
    for (size_t i = 0; i < paths_.size(); ++i) arrive(paths_[i], contacts_[i]);
    before_shading(paths_, contacts_);
    for (size_t i = 0; i < paths_.size(); ++i) {
      if (paths_[i].state == Path::State::kActive) shade(paths_[i], contacts_[i]);
    }
    trace_shadows(coherent);
    drop_finished();
  }
}

void Wavefront::drop_finished() {
  std::erase_if(paths_, [](const Path& path) { return path.state == Path::State::kDone; });
}

void Wavefront::trace(Coherent coherent) {
  segments_.clear();
  for (const Path& path : paths_) segments_.push_back({path.ray});
  hits_.resize(paths_.size());
  scene_.model().triangles().intersect(segments_, hits_, coherent);
  contacts_.clear();
  for (size_t i = 0; i < paths_.size(); ++i) contacts_.emplace_back(paths_[i].ray, hits_[i]);
}

void Wavefront::arrive(Path& path, const Contact& contact) {
  const Vec3 direction = path.ray.direction;
  path.state = Path::State::kActive;
  if (!contact) {
    const Environment& sky = scene_.environment();
    on_escape(path, sky.radiance(direction) *
                        weight_against_lights(path, [&] { return sky.density(direction); }));
    path.state = Path::State::kDone;
    return;
  }
  path.footprint += path.spread * contact.hit.t;
  const Material& material = contact.material();
  const Surface surface(scene_.model().images(), contact.hit);
  const float opacity = path.from_camera && contact.culled() ? 0 : surface.opacity();
  if (opacity < 1 && path.sampler.get(path.dimension() + kAlphaAndRoulette).x >= opacity) {
    path.state = Path::State::kPassing;
    step_on(path, contact.ray_towards(direction));
    return;
  }
  if (material.solid && material.transmission > 0 && contact.from_behind) {
    path.throughput *= attenuation(material, contact.hit.t);
  }
  if (material.unlit) {
    // It shows its colour, but lights nothing.
    if (path.spread < kDiffuseSpread) path.add(Rgb(surface.base_color()));
  } else if (is_emissive(material) && !contact.culled()) {
    path.add(surface.emission() * weight_against_lights(path, [&] {
               return scene_.model().lamps().density(path.receiver, contact);
             }));
  }
}

void Wavefront::shade(Path& path, const Contact& contact) {
  Coating coating =
      Surface(scene_.model().images(), contact.hit).coating(contact, path.ray.direction);
  if (contact.material().unlit) coating = {coating.normal, coating.outward, Rgb(0)};
  // Where shadow rays take glass for smooth, so must the paths that they are weighed against.
  if (path.spread > 0 && coating.transmission > 0 && coating.roughness <= kClearRoughness &&
      path.density < kInfinity) {
    coating.roughness = 0;
  }
  scatter(path, contact, coating);
}

void Wavefront::scatter(Path& path, const Contact& contact, const Coating& coating) {
  const Bsdf bsdf(coating, path.ray.direction);
  const Receiver receiver{contact.above(), bsdf.is_lit_from_behind() ? Vec3(0) : contact.normal};
  if (bsdf.takes_light_samples()) {
    scene_.sample_lights(
        receiver, path.sampler, path.dimension() + kLights, [&](const LightSample& sample) {
          const Rgb light = sample.light * bsdf.response(sample.direction, sample.density);
          add_shadow(contact.ray_towards(sample.direction).origin, sample, path.throughput * light,
                     path.sum);
        });
  }

  const Scatter next = bsdf.sample(path.sampler.get(path.dimension() + kDirection));
  on_scatter(path, contact, coating, bsdf, next);
  path.throughput *= next.weight;
  float survival = max_of(path.throughput) > 0 ? 1 : 0;
  if (path.steps >= kStepsBeforeRoulette) {
    survival = smaller(max_of(path.throughput), path.steps < 32 ? 1 : 0.98F);
    const float u = path.sampler.get(path.dimension() + kAlphaAndRoulette).y;
    if (u < survival) path.throughput *= 1 / survival;
    survival = u < survival ? 1 : 0;
  }
  if (survival == 0) {
    path.state = Path::State::kDone;
    return;
  }

  const bool follows_shadow_ray = next.lobe == Lobe::kTransmission && next.density == kInfinity &&
                                  path.pane.cross(contact, contact.material());
  if (!follows_shadow_ray) {
    path.receiver = receiver;
    path.density = next.density;
    path.pane = {};
  }
  // Each further wide bounce blurs the light again.
  if (next.spread >= kDiffuseSpread) path.footprint *= 2;
  path.spread = larger(path.spread, next.spread);
  path.from_camera = false;
  step_on(path, contact.ray_towards(next.direction));
}

void Wavefront::occlude(std::span<const Segment> segments, std::span<Occlusion> results,
                        Coherent coherent) {
  scene_.model().triangles().occlude(segments, results, coherent);
}

void Wavefront::trace_shadows(Coherent coherent) {
  occlusions_.resize(shadows_.size());
  occlude(shadow_segments_, occlusions_, coherent);
  for (size_t i = 0; i < shadows_.size(); ++i) {
    const Shadow& shadow = shadows_[i];
    Rgb passed(float(occlusions_[i] == Occlusion::kClear));
    if (occlusions_[i] == Occlusion::kSeeThrough) {
      passed = transmittance(scene_.model(), shadow_segments_[i], shadow.paths_find_light);
    }
    *shadow.sum += shadow.light * passed;
  }
  shadows_.clear();
  shadow_segments_.clear();
}

}  // namespace splatlight
