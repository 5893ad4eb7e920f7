// The arbitrary output variables, which users know as layers: depth, normal, albedo and object id.
#pragma once

#include "core/render/tile.h"

namespace splatlight {

/// Takes them from the real surface at each pixel's centre: a mean over an edge would give a depth
/// and an id that nothing has.
void fill_aovs(const Frame& frame, Picture& picture, const Control& control);

}  // namespace splatlight
