// The path tracer. It moves a batch of paths forward together, one stage at a time, so that each
// stage can work on packets. Subclasses cut paths short with what they know of the light.
#pragma once

#include <vector>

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

  float spread = 0;          ///< How fast the bundle that the path stands for widens, per distance.
  float footprint = 0;       ///< The bundle's radius at the ray's origin.
  uint16_t steps = 0;        ///< Surfaces met so far.
  bool from_camera = false;  ///< Nothing has scattered it yet.
  bool off_splats = false;   ///< It is somewhere that splats do not cover.
  enum class State : uint8_t { kActive, kPassing, kDone } state = State::kActive;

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

  explicit Wavefront(const Scene& scene) : scene_(scene) {}
  virtual ~Wavefront() = default;

  void add(const Path& path) { paths_.push_back(path); }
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
                          const Bsdf& /*bsdf*/, const Scatter& /*scatter*/) {}
  /// A path has left the scene.
  virtual void on_escape(Path& path, Rgb radiance) { path.add(radiance); }
  virtual void occlude(std::span<const Segment> segments, std::span<Occlusion> results,
                       Coherent coherent);

  /// Samples the lights at a surface, then turns the path into its next ray.
  void scatter(Path& path, const Contact& contact, const Coating& coating);

  const Scene& scene_;

 private:
  struct Shadow {
    Rgb light;
    bool paths_find_light;
    Rgb* sum;
  };

  void trace(Coherent coherent);
  void arrive(Path& path, const Contact& contact);
  void shade(Path& path, const Contact& contact);
  void trace_shadows(Coherent coherent);
  void drop_finished();

  std::vector<Path> paths_;
  std::vector<Segment> segments_;
  std::vector<TriangleHit> hits_;
  std::vector<Contact> contacts_;
  std::vector<Shadow> shadows_;
  std::vector<Segment> shadow_segments_;
  std::vector<Occlusion> occlusions_;
};

}  // namespace splatlight
