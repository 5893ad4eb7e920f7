// Finds where each splat's light comes from, with rays traced in the real scene.
#pragma once

#include "core/scene/scene.h"
#include "core/splats/geometry/splat_geometry.h"
#include "core/splats/light/splat_light.h"
#include "core/splats/light/transport.h"

namespace splatlight {

/// What a splat does with the light that came by no other splat.
struct DirectLight {
  Rgb radiance{0};     ///< That it reflects.
  Glint::Sum glint{};  ///< The part of that which its gloss throws one way.
  Rgb albedo{0};

  void add(const DirectLight& other, float weight) {
    radiance += other.radiance * weight;
    glint.add(other.glint, weight);
    albedo += other.albedo * weight;
  }
};

struct GatheredRound {
  LinkBlock links;
  std::array<DirectLight, LinkBlock::kSplats> direct{};
};

/// Of each splat.
struct GatherPlan {
  std::vector<uint32_t> rays;        ///< That it shoots in a round: a power of two.
  std::vector<float> shortest_rays;  ///< That may end on it.
};

/// Shoots one round of rays from a group of splats.
GatheredRound gather_round(const Scene& scene, const SplatGeometry& geometry,
                           const GatherPlan& plan, size_t group, uint32_t round,
                           const Control& control);

}  // namespace splatlight
