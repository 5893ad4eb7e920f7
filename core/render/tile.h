// Samples the pixels of one tile.
#pragma once

#include "core/render/film.h"
#include "core/render/splat_paths.h"

namespace splatlight {

/// What stays the same over a picture.
struct Shot {
  const Scene& scene;
  SplatUse splats;
  Lens lens;
  RenderSettings settings;
  bool shares_diffuse_light = false;
};

/// Adds the samples from `first` up to `end` to each pixel of `tile`.
void sample_tile(const Shot& shot, const Rect& tile, int first, int end, Film& film);

}  // namespace splatlight
