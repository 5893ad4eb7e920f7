// From a picture to the messages that carry it.
#pragma once

#include "core/render/picture.h"
#include "server/jobs/replies.h"

namespace splatlight::server {

v1::Rect rect_message(const Rect& rect);
size_t picture_bytes(const Picture& picture);

/// All of `picture` as one tile.
v1::RenderResponse tile_message(const Picture& picture, v1::Encoding encoding, bool final);
void send_final_tiles(const Picture& picture, v1::Encoding encoding,
                      Replies<v1::RenderResponse>& replies);

}  // namespace splatlight::server
