// The stage before shading, in a picture made from kept light. A lobe whose light is kept takes
// that. Each other lobe becomes a shading point of its own, and is traced.
#pragma once

#include "core/kernels/kept_light.h"
#include "core/kernels/stages/direct_light.h"

namespace splatlight {

/// The share of a vertex's gloss that is taken from key views, which saw it from elsewhere.
template <class Real>
Real gloss_trust(const Vertex<Real>& at, const Recalled<Real>& kept, float pixel_angle) {
  if (!any(kept.gloss.weight > 0)) return 0;
  const Real share = 1 / larger(kept.gloss.weight, 1e-30F);
  const Real parallax = sqrt(kept.parallax_squared * share +
                             kOneSidedParallax * length_squared(kept.parallax * share));
  // At a grazing angle, a lobe narrows sideways.
  const Real cosine = -dot(at.path.segment.ray.direction, at.shading.normal);
  Real blur = kKeptLobeWidth * at.bsdf.facets(Lobe::kSpecular).alpha * larger(cosine, 0.1F);
  if (const Mask<Real> sharp = kept.gloss.weight > 0 && parallax > blur; any(sharp)) {
    // On a curved surface, the reflection moves less: a pixel is allowed.
    const Real turn = curvature(MeshPoint(at.scene.geometry, at.surface.hit));
    blur += select(sharp, pixel_angle * at.surface.hit.t * turn, 0.F);
  }
  return select(kept.gloss.weight > 0, saturate(3 - 2 * parallax / (blur + 1e-4F)), 0.F);
}

/// Leaves `share` of one lobe to be traced. Faint ones are traced by chance.
template <class Real>
void trace_lobe(const Vertex<Real>& at, ShadingPointOf<Real> point, Lobe lobe, Real share,
                const KeptLightView& kept, Queues& queues) {
  const Mask<Real> wanted = share > 0 && at.bsdf.chance(lobe) > 0;
  if (!any(wanted)) return;
  PathOf<Real>& path = point.path;
  const Vector3<Real> albedo = path.throughput * at.bsdf.albedo(lobe) * share;
  const Mask<Real> rough = Mask<Real>(lobe == Lobe::kDiffuse) || !at.bsdf.facets(lobe).is_smooth();
  const Mask<Real> clear = !rough && path.steps < kClearSteps;
  const Real chance =
      smaller(larger(max_of(albedo), 1e-4F) / select(clear, kFaintReflection, kFaintLobe), 1.F);
  const Mask<Real> turns_noisy = (rough || chance < 1) && path.sample < kept.noisy_samples;
  path.sample = path.sample + select(turns_noisy, kept.noisy_samples, 0U);
  queues.features.append<Real>({path.sample, albedo, at.shading.normal * mean_of(albedo)},
                               wanted && turns_noisy);

  path.sampler.seed = mix_bits(path.sampler.seed, uint32_t(lobe));
  path.throughput *= share / chance;
  path.flags = path.flags | path_flag::only(lobe) | (kept.omits_suns ? path_flag::kOmitsSuns : 0);
  const Real u = path.sampler.get(path.dimension(Path::kAlphaAndRoulette)).x;
  queues.next_points.append<Real>(point, wanted && u < chance);
}

/// Reads `points`. Each adds a next point and a feature for each Lobe, a contribution and a shadow
/// ray, at most.
template <class Real>
void recall(const SceneView& scene, const KeptLightView& kept, Queues& queues) {
  const PathOptions unguided;
  queues.points.for_lanes<Real>([&](size_t first, Mask<Real> live) {
    const ShadingPointOf<Real> point = queues.points.load<Real>(first);
    const PathOf<Real>& path = point.path;
    const Mask<Real> narrow = live && path.spread < kSplatSpread;
    if (!any(narrow)) return queues.next_points.append<Real>(point, live);

    const Vertex<Real> at(scene, unguided, point);
    const Recalled<Real> light = kept.at(point.surface, path.segment.ray.direction, narrow);
    const Mask<Real> sharp = live && path.spread == 0;
    // A blurred reflection of a matte surface takes all its light, or none.
    const Mask<Real> recalls = sharp || (light.diffuse.weight > 0 && at.shading.is_matte());
    queues.next_points.append<Real>(point, live && !recalls);
    const Real trust = select(sharp, gloss_trust(at, light, kept.pixel_angle), 1.F);
    const Vector3<Real> reflected = at.bsdf.albedo(Lobe::kDiffuse) * light.diffuse.mean() +
                                    at.bsdf.albedo(Lobe::kSpecular) * trust * light.gloss.mean();
    queues.contributions.append<Real>({path.sample, source::kSurface, path.throughput * reflected},
                                      recalls);
    if (kept.omits_suns) sample_light(at, LightKind::kSuns, recalls, queues);

    const std::array<Real, kLobes.size()> traced{select(light.diffuse.weight > 0, 0.F, 1.F),
                                                 1 - trust, 1, 1};
    for (const Lobe lobe : kLobes) {
      trace_lobe(at, point, lobe, select(sharp, traced[size_t(lobe)], 0.F), kept, queues);
    }
  });
}

}  // namespace splatlight
