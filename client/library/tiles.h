// From the messages of a render to its picture.
#pragma once

#include "splatlight/client.h"

namespace splatlight::client {

/// Copies a tile's planes into the picture. Throws Error for a tile that does not fit.
void place_tile(const v1::Tile& tile, Picture& picture);

/// Follows the replies for one picture after another.
class PictureAssembler {
 public:
  PictureAssembler(bool transparent, TileObserver on_tile)
      : transparent_(transparent), on_tile_(std::move(on_tile)) {}

  /// Gives the picture with its last message. Throws Error if it is not whole then.
  std::optional<Picture> take(const v1::RenderResponse& response);

 private:
  bool transparent_;
  TileObserver on_tile_;
  Picture picture_;
  uint64_t final_pixels_ = 0;
};

}  // namespace splatlight::client
