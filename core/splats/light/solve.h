// Step 4: solve all bounces of light on the splats.
#pragma once

#include "core/splats/light/gather.h"

namespace splatlight {

struct SolvedLight {
  std::shared_ptr<const Transport> transport;
  std::shared_ptr<const SplatLighting> lighting;
};

/// Noisy light takes further rounds of rays, as long as the transport stays within `most_bytes`.
SolvedLight solve_light(const Scene& scene, const SplatGeometry& geometry, size_t most_bytes,
                        const Control& control);

/// The light that follows from what was gathered.
SplatLighting light_splats(const SplatGeometry& geometry, const Transport& transport,
                           std::span<const DirectLight> direct, const Control& control);

}  // namespace splatlight
