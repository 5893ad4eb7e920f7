#pragma once

#include "splatlight/picture.h"

namespace splatlight::client {

/// Copies a tile's planes into the picture. Throws Error for a tile that does not fit.
void place_tile(const v1::Tile& tile, Picture& picture);

}  // namespace splatlight::client
