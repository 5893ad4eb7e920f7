// A few paths from all over the picture, traced ahead of it to learn where its light comes from.
#pragma once

#include "core/render/tile.h"

namespace splatlight {

/// Depends on the frame's view and on the number of paths alone, not on its region.
Guide learn_guide(const Frame& frame, size_t paths, const Control& control);

/// About the most memory that learning takes.
size_t estimate_guide_bytes(size_t paths);

}  // namespace splatlight
