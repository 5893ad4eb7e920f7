// Turns a path at a vertex into its next ray, or ends it.
#pragma once

#include "core/kernels/stages/vertex.h"

namespace splatlight {

template <class Real>
PathOf<Real> turned(const Vertex<Real>& at, const BsdfSampleOf<Real>& next) {
  PathOf<Real> path = at.path;
  const Mask<Real> crossing = next.is(Lobe::kTransmission);
  const Mask<Real> smooth = next.spread == 0;
  const Mask<Real> follows_shadow_ray =
      crossing && smooth && path.pane.cross(at.surface, at.material);
  path.receiver = select_record<Receiver, Real>(follows_shadow_ray, path.receiver, at.receiver);
  path.pdf = select(follows_shadow_ray, path.pdf, next.pdf);
  path.pane.entry = select(follows_shadow_ray, path.pane.entry, Vector3<Real>(0));
  path.medium = path.medium.beyond(crossing, at.surface, at.material);
  path.segment.ray = at.surface.ray_towards(next.direction);
  if (!at.options.ignores_color) path.throughput *= next.weight;
  path.flags = (path.flags & ~path_flag::kUntilScattered) | select(smooth, 0U, at.glass_flag());
  // Each further wide bounce blurs the light again.
  path.footprint *= select(next.spread >= kDiffuseSpread, 2.F, 1.F);
  path.spread = larger(path.spread, next.spread);
  path.steps = path.steps + 1U;
  path.bounces = path.bounces + select(smooth, 0U, 1U);
  path.pdf_ratio *= next.pdf_ratio;

  const Mask<Real> first = at.path.spread == 0;
  path.first_throughput =
      select(first, larger(max_of(path.throughput) * next.pdf_ratio, kDarkestBounce),
             path.first_throughput);
  path.first_radiance = select(first, at.guide.radiance, path.first_radiance);
  return path;
}

/// Whether the turned path goes on.
template <class Real>
Mask<Real> play_roulette(const Vertex<Real>& at, PathOf<Real>& path) {
  // A guided path weighs less only because more go its way.
  const Real importance = path.importance(at.guide.radiance) * larger(path.pdf_ratio, 1);
  const Real chance = smaller(importance, select(at.path.steps < 32U, 1.F, 0.98F));
  if (!any(chance < 1)) return Mask<Real>(true);
  path.throughput *= 1 / chance;
  return at.path.sampler.get(at.path.dimension(Path::kAlphaAndRoulette)).y < chance;
}

template <class Real>
FeatureOf<Real> features_of(const Vertex<Real>& at) {
  Vector3<Real> color = at.shading.color;
  if (any(at.material.is(material_flag::kUnlit | material_flag::kEmissive))) {
    const Vector3<Real> glow = at.material.emission() / max_of(at.material.factors().emission);
    color = select(at.material.is(material_flag::kEmissive), larger(color, glow),
                   Vector3<Real>(at.material.base_color()));
  }
  if (const Mask<Real> kept = has(at.path.flags, path_flag::kKeepsLight); any(kept)) {
    const Mask<Real> gloss = has(at.path.flags, bit_of(Lobe::kDiffuse));
    color =
        select(kept, select(gloss, at.bsdf.albedo(Lobe::kSpecular), at.bsdf.albedo(Lobe::kDiffuse)),
               color);
  }
  return {at.path.sample, at.path.throughput * color, at.shading.normal * at.path.coverage()};
}

template <class Real>
void scatter(const Vertex<Real>& at, Mask<Real> wanted, Queues& queues) {
  const BsdfSampleOf<Real> next =
      at.bsdf.sample(at.path.sampler.get(at.path.dimension(Path::kDirection)), at.guide);
  PathOf<Real> path = turned(at, next);
  if (const Mask<Real> seeking = has(path.flags, path_flag::kSeeksFeatures); any(seeking)) {
    const Mask<Real> shows_another = at.shading.roughness < kMirrorRoughness &&
                                     !at.shading.is_matte() && next.spread < kGuidedSpread &&
                                     !has(at.path.flags, path_flag::kKeepsLight);
    queues.features.append<Real>(features_of(at), wanted && seeking && !shows_another);
    path.flags = select(shows_another, path.flags, path.flags & ~path_flag::kSeeksFeatures);
  }
  if (at.options.records_bounces) {
    queues.bounces.append<Real>({path.sample,
                                 {at.surface.position, at.surface.normal},
                                 at.surface.hit.t,
                                 next.direction,
                                 next.spread,
                                 mean_of(path.throughput)},
                                wanted);
  }
  wanted = wanted && !(mean_of(next.weight) == 0);
  const Mask<Real> sound = is_finite(path.throughput + path.segment.ray.origin + next.direction);
  queues.contributions.append<Real>({path.sample, source::kSurface, Vector3<Real>(kInfinity)},
                                    wanted && !sound);
  const Mask<Real> survives = play_roulette(at, path);
  queues.next_paths.append<Real>(path,
                                 wanted && sound && survives && path.steps < Path::kMostSteps);
}

}  // namespace splatlight
