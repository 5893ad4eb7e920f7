// The path tracer. It moves a batch of paths forward together, one stage at a time, so that each
// stage can work on packets. Subclasses cut paths short with what they know of the light.
#pragma once

#include <vector>

#include "core/base/batch.h"
#include "core/scene/guide.h"
#include "core/scene/materials/bsdf.h"
#include "core/scene/scene.h"
#include "core/scene/shadow.h"

namespace splatlight {

struct Path {
  Ray ray{};
  Rgb throughput{1};
  Sampler sampler{};
  Rgb* sum = nullptr;  ///< Where the light that it finds is added.
  uint32_t owner = 0;  ///< For whoever started it, such as a pixel.

  /// Where light was last sampled, and the density with which the path left there. It is infinite
  /// if no light sample could have taken the way that the path has since.
  Receiver receiver{};
  float density = kInfinity;
  PaneTest pane{};

  /// The scale of its importance. Its first wide bounce sets it, so that dark surfaces get paths as
  /// long as bright ones do.
  float worth = 2;
  float crowding = 1;        ///< Of all its bounces together.
  float spread = 0;          ///< How fast the bundle that the path stands for widens, per distance.
  float footprint = 0;       ///< The bundle's radius at the ray's origin.
  uint16_t steps = 0;        ///< Surfaces met so far.
  bool from_camera = false;  ///< Nothing has scattered it yet.
  bool off_splats = false;   ///< It is somewhere that splats do not cover.
  bool goes_on = false;      ///< Its ray met a splat that cannot stand for the surface there.
  enum class State : uint8_t { kActive, kPassing, kDone } state = State::kActive;

  /// Below 1, its chance to go on. A guided path weighs less only because more go its way.
  [[nodiscard]] float importance() const {
    return max_of(throughput) * worth * larger(crowding, 1);
  }
  void add(Rgb radiance) const { *sum += throughput * radiance; }
  /// The first of the sampler's dimensions that this step may use. Those of step 0 come after two
  /// that are left for the camera.
  [[nodiscard]] uint32_t dimension() const { return 2 + steps * (Scene::kLightDimensions + 2); }
};

/// Not safe to share between threads.
class Wavefront {
 public:
  /// Paths in a batch that stays within the processor's cache.
  static constexpr size_t kBatch = 256;

  explicit Wavefront(const Scene& scene, const Guide* guide = nullptr)
      : scene_(scene), guide_(guide) {}
  virtual ~Wavefront() = default;

  /// Starts a path, which the caller may change until the next is added.
  Path& add(const Ray& ray, Sampler sampler, Rgb* sum, uint32_t owner) {
    return *new (&paths_.add()) Path{.ray = ray, .sampler = sampler, .sum = sum, .owner = owner};
  }
  /// Adds `light` to `sum` as far as it gets from the sample to `origin`.
  void add_shadow(Vec3 origin, const LightSample& sample, Rgb light, Rgb* sum);
  [[nodiscard]] size_t size() const { return paths_.size(); }

  /// Follows all that was added to its end. `coherent` is about its first rays.
  void run(Coherent coherent);

 protected:
  /// May finish paths, or scatter them, before the scene is traced.
  virtual void before_tracing(std::span<Path> /*paths*/) {}
  /// May finish active paths at the surfaces that they have reached, whose emission is counted.
  virtual void before_shading(std::span<Path> /*paths*/, std::span<const Contact> /*contacts*/) {}
  /// Sees each path about to take `scatter`, after light was sampled.
  virtual void on_scatter(Path& /*path*/, const Contact& /*contact*/, const Coating& /*coating*/,
                          const Scatter& /*scatter*/) {}
  /// A path has left the scene.
  virtual void on_escape(Path& path, Rgb radiance) { path.add(radiance); }
  virtual void occlude(std::span<const Segment> segments, std::span<Occlusion> results,
                       Coherent coherent);

  /// A path at a surface.
  struct Stop {
    Path* path;
    const Contact* contact;
    Coating coating;
  };
  /// Samples the lights at each surface, then turns its path into the next ray.
  void scatter(std::span<const Stop> stops);

  const Scene& scene_;

 private:
  struct Shadow {
    Rgb light;
    bool paths_find_light;
    Rgb* sum;
  };

  void trace(Coherent coherent);
  void arrive(Path& path, const Contact& contact);
  void shade();
  void scatter_lanes(std::span<const Stop> stops, size_t first);
  void leave(const Stop& stop, const Receiver& receiver, const Scatter& next);
  void trace_shadows(Coherent coherent);
  void drop_finished();
  void split_heavy();

  const Guide* guide_;
  Batch<Path> paths_;
  Batch<Segment> segments_;
  Batch<TriangleHit> hits_;
  std::vector<Contact> contacts_;
  Batch<Stop> stops_;
  Batch<LightQuery> queries_;
  std::vector<LightSample> light_samples_;
  Batch<const DirectionTable*> aims_;
  Batch<Scatter> scatters_;
  Batch<Shadow> shadows_;
  Batch<Segment> shadow_segments_;
  Batch<Occlusion> occlusions_;
};

}  // namespace splatlight
