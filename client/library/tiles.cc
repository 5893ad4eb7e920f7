#include "client/library/tiles.h"

#include <bit>
#include <cstring>

#include "splatlight/error.h"

namespace splatlight::client {
namespace {

static_assert(std::endian::native == std::endian::little, "tiles are copied as they come");

template <class Value>
void place_plane(const std::string& bytes, const v1::Rect& rect, size_t channels,
                 const v1::Rect& region, std::vector<Value>& plane) {
  if (bytes.empty()) return;
  const size_t row_bytes = rect.width() * channels * sizeof(Value);
  if (bytes.size() != row_bytes * rect.height()) throw Error("the server sent a damaged tile");
  plane.resize(size_t(region.width()) * region.height() * channels);
  for (size_t row = 0; row < rect.height(); ++row) {
    const size_t pixel = (rect.y() - region.y() + row) * region.width() + (rect.x() - region.x());
    std::memcpy(&plane[pixel * channels], &bytes[row * row_bytes], row_bytes);
  }
}

bool spans(uint64_t start, uint64_t size, uint64_t inner_start, uint64_t inner_size) {
  return inner_start >= start && inner_start + inner_size <= start + size;
}

}  // namespace

void place_tile(const v1::Tile& tile, Picture& picture) {
  const v1::Rect& region = picture.start.region();
  const v1::Rect& rect = tile.rect();
  if (!spans(region.x(), region.width(), rect.x(), rect.width()) ||
      !spans(region.y(), region.height(), rect.y(), rect.height())) {
    throw Error("the server sent a tile outside the picture");
  }
  place_plane(tile.rgba(), rect, 4, region, picture.rgba);
  place_plane(tile.depth(), rect, 1, region, picture.depth);
  place_plane(tile.normal(), rect, 3, region, picture.normal);
  place_plane(tile.albedo(), rect, 3, region, picture.albedo);
  place_plane(tile.object_id(), rect, 1, region, picture.object_id);
}

}  // namespace splatlight::client
