// Paths that end on splats: the second rays.
#pragma once

#include "core/integrator/integrator.h"
#include "core/render/render.h"
#include "core/splats/splat_finder.h"
#include "core/splats/splat_set.h"

namespace splatlight {

/// How one view uses its splats.
struct SplatUse {
  const SplatSet* set = nullptr;  ///< Null in exact mode.
  bool only = false;              ///< Camera and shadow rays meet the splats too.
  /// Wide rays are traced against the splats. Otherwise they meet the scene and take the light of
  /// the splat there, which is slower but right wherever the camera goes.
  bool traced = false;
  /// A ray that ends on a brighter splat is traced again in the scene, so that light from outside
  /// a dark room cannot leak in through a hole between splats.
  float trusted_radiance = kInfinity;

  static SplatUse plan(const Scene& scene, const SplatSet* set, const Camera& camera, Mode mode);
};

/// Without splats it ends no path.
class SplatTermination : public Termination {
 public:
  SplatTermination(const Scene& scene, const SplatUse& use) : scene_(scene), use_(use) {}

  void before_tracing(Queues& queues, Counters& counters) override;
  void before_shading(Queues& queues) override;
  void before_shadows(Queues& queues, Counters& counters) override;

 private:
  /// Traces the records that `wants(index)`, and removes those for which `ends(index, hit)`.
  void trace(auto& queue, Pick pick, Counters& counters, auto wants, auto ends);
  void scatter_off_splats(Queues& queues, Counters& counters);

  const Scene& scene_;
  const SplatUse& use_;
  SplatFinder finder_;
  std::vector<uint32_t> traced_;
  std::vector<Segment> segments_;
  std::vector<SplatHit> hits_;
  std::vector<uint8_t> ended_;
};

}  // namespace splatlight
