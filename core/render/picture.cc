#include "core/render/picture.h"

namespace splatlight {

Picture Picture::crop(const Rect& part) const {
  const auto cut = [&]<class T>(const std::vector<T>& plane) {
    std::vector<T> kept;
    if (plane.empty()) return kept;
    kept.reserve(part.area());
    for (int y = part.y; y < part.y + part.height; ++y) {
      const T* row = &plane[rect.index(part.x, y)];
      kept.insert(kept.end(), row, row + part.width);
    }
    return kept;
  };
  return {part, cut(rgba), cut(depth), cut(normal), cut(albedo), cut(object_id)};
}

}  // namespace splatlight
