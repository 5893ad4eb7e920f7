#include "core/splats/light/gather.h"

#include <fmt/core.h>

#include "core/integrator/integrator.h"
#include "core/splats/light/sites.h"
#include "core/splats/splat_finder.h"

namespace splatlight {
namespace {

/// Of a splat's sampler. Sites use the one before, and paths those after.
constexpr uint32_t kDirectionDimension = 1;
constexpr uint32_t kRaysPerTry = 2;
constexpr uint32_t kRaysPerLightSample = 4;

/// A path or a shadow ray from a site, and what the site does with its light.
struct Sample {
  uint32_t member;
  uint32_t index;
  Rgb reflectance;
  Rgb gloss{0};  ///< The part of that which goes towards `mirrored`.
  Vec3 mirrored{0};
  float roughness = 1;
  Rgb light{0};
};

class SampleRecorder : public Recorder {
 public:
  std::vector<Sample> samples;

 private:
  void on_light(const Queue<Contribution>& contributions) override {
    for (size_t i = 0; i < contributions.size; ++i)
      samples[contributions[i].sample].light += contributions[i].light;
  }
};

/// Ends paths where they reach a splat, and notes which.
class LinkTermination : public Termination {
 public:
  LinkTermination(const SplatGeometry& geometry, const GatherPlan& plan,
                  const std::vector<Sample>& samples)
      : geometry_(geometry), plan_(plan), samples_(samples) {}

  std::vector<Link> links;

 private:
  [[gnu::flatten]] void before_shading(Queues& queues) override {
    ended_.assign(queues.points.size, 0);
    finder_.find(
        geometry_.tree, &SplatTree::locate, queues.points,
        [](const ShadingPoint& point) { return may_end_on_splats(point.path); },
        [&](size_t i, uint32_t source) {
          const Path path = queues.points[i].path;
          if (source == kNone || !geometry_.splats[source].matte) return;
          if (path.footprint <= geometry_.splats[source].radius) return;
          if (queues.points[i].surface.hit.t < plan_.shortest_rays[source]) return;
          links.push_back({samples_[path.sample].member, source, path.throughput});
          ended_[i] = 1;
        });
    queues.points.filter([&](size_t i) { return ended_[i] == 0; });
  }

  const SplatGeometry& geometry_;
  const GatherPlan& plan_;
  const std::vector<Sample>& samples_;
  SplatFinder finder_;
  std::vector<uint8_t> ended_;
};

class Gatherer {
 public:
  Gatherer(const Scene& scene, const SplatGeometry& geometry, const GatherPlan& plan, size_t group,
           uint32_t round, const Control& control)
      : scene_(scene),
        geometry_(geometry),
        plan_(plan),
        first_(uint32_t(group * LinkBlock::kSplats)),
        round_(round),
        control_(control),
        termination_(geometry, plan, recorder_.samples),
        integrator_(scene, {}, termination_, recorder_) {}

  GatheredRound gather() && {
    const std::vector<uint32_t>& rays = plan_.rays;
    for (uint32_t member = 0; member < LinkBlock::kSplats && first_ + member < rays.size();
         ++member) {
      shoot(member, rays[first_ + member]);
      if (integrator_.paths().size >= Integrator::kBatch) run();
    }
    run();
    result_.links = LinkBlock(termination_.links);
    return std::move(result_);
  }

 private:
  uint32_t add_sample(const Sample& sample) {
    recorder_.samples.push_back(sample);
    return uint32_t(recorder_.samples.size() - 1);
  }

  void shoot(uint32_t member, uint32_t rays) {
    const uint32_t seed = mix_bits(1 + round_, first_ + member);
    const std::vector<Site> sites =
        find_sites(scene_, geometry_, first_ + member, plan_.shortest_rays[first_ + member],
                   rays / kRaysPerTry, seed);
    const auto count = uint32_t(sites.size());
    Rgb& albedo = result_.direct[member].albedo;
    for (const Site& site : sites) albedo += site.reflectance.total / float(count);
    if (max_of(albedo) == 0) return;

    const uint32_t light_samples = (rays / kRaysPerLightSample + count - 1) / count * count;
    for (const LightKind kind : kLightKinds) {
      for (uint32_t i = 0; i < light_samples && scene_.view().has_lights(kind); ++i) {
        sample_lights(member, sites[i % count], kind, {~seed, i}, 1 / float(light_samples));
      }
    }
    for (uint32_t i = 0; i < rays; ++i) {
      const Surface& surface = sites[i % count].surface;
      const Sampler sampler{seed, i};
      const Ray ray = diffuse_ray(surface, sampler.get(kDirectionDimension));
      integrator_.paths().push({.segment = {ray},
                                .sampler = sampler,
                                .sample = add_sample({member, i, albedo / float(rays)}),
                                .flags = path_flag::kSmoothsGlass,
                                .receiver = {surface.above(), surface.normal},
                                .pdf = dot(ray.direction, surface.normal) / kPi,
                                .spread = kDiffuseSpread});
    }
  }

  void sample_lights(uint32_t member, const Site& site, LightKind kind, Sampler sampler,
                     float share) {
    const auto& [surface, shading, reflectance] = site;
    const LightSample light =
        scene_.sample_lights(kind, {surface.above(), surface.normal}, sampler, uint32_t(kind));
    const float cosine = dot(light.direction, surface.normal);
    if (!light.shines() || !(cosine > 0)) return;
    const Rgb gloss = Layers(scene_.view().materials.albedos, shading, cosine).gloss();
    const uint32_t sample =
        add_sample({member, sampler.index, reflectance.diffuse + gloss, gloss,
                    reflect(-light.direction, shading.normal), shading.roughness});
    integrator_.shadow_rays().push(
        {{{surface.above(), light.direction}, light.distance},
         light.light * (share * cosine / kPi * mis_weight(light.pdf, cosine / kPi)),
         sample,
         path_flag::kSmoothsGlass | (light.pdf < kInfinity ? ShadowRay::kLightHasArea : 0)});
  }

  void run() {
    integrator_.run(Coherent::kNo);
    for (const Sample& sample : recorder_.samples) {
      if (!is_finite(sample.light * sample.reflectance)) {
        control_.drop(fmt::format("splat {}, round {}, sample {}", first_ + sample.member, round_,
                                  sample.index));
        continue;
      }
      DirectLight& direct = result_.direct[sample.member];
      direct.radiance += sample.light * sample.reflectance;
      direct.glint.add(sample.light * sample.gloss, sample.mirrored, sample.roughness);
    }
    recorder_.samples.clear();
  }

  const Scene& scene_;
  const SplatGeometry& geometry_;
  const GatherPlan& plan_;
  uint32_t first_, round_;
  const Control& control_;
  SampleRecorder recorder_;
  LinkTermination termination_;
  Integrator integrator_;
  GatheredRound result_;
};

}  // namespace

GatheredRound gather_round(const Scene& scene, const SplatGeometry& geometry,
                           const GatherPlan& plan, size_t group, uint32_t round,
                           const Control& control) {
  return Gatherer(scene, geometry, plan, group, round, control).gather();
}

}  // namespace splatlight
