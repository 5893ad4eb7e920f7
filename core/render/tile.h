// Samples the pixels of one tile.
#pragma once

#include "core/integrator/guide.h"
#include "core/kernels/stages/generate.h"
#include "core/render/film.h"
#include "core/render/splat_termination.h"

namespace splatlight {

/// What stays the same over a picture.
struct Frame {
  const Scene& scene;
  SplatUse splats;
  Lens lens;
  RenderSettings settings;
  Guide guide{};

  /// For camera paths that have these further flags.
  [[nodiscard]] Sensor sensor(Jitter jitter, uint32_t flags) const;
  [[nodiscard]] PathOptions path_options() const {
    return {.guide = guide.view(),
            .smooths_glass = settings.mode != Mode::kExact,
            .cuts_out_background = settings.transparent};
  }
};

/// The samples from `first` up to `end` of each pixel of a rectangle.
struct SampleRun {
  Rect pixels;
  int first;
  int end;
};

/// Adds the runs' samples to the film, but for those whose light is not finite. A sample depends on
/// the frame, its pixel and its index alone. Beyond its sides, the picture repeats.
Counters sample_tile(const Frame& frame, std::span<const SampleRun> runs, Film& film,
                     const Control& control);

}  // namespace splatlight
