#include "core/scene/images.h"

namespace splatlight {

static_assert(std::endian::native == std::endian::little, "Texels are read as they lie in memory");

Images::Images(std::vector<Image> images) {
  size_t count = 0;
  for (const Image& image : images) count += image.rgba.size() / 4;
  texels_.reserve(count);
  for (Image& image : images) {
    // Freed in turn, so that the images are never held twice.
    const std::vector<uint8_t> rgba = std::move(image.rgba);
    const size_t first = texels_.size();
    places_.push_back({uint32_t(first), image.width, image.height});
    texels_.resize(first + rgba.size() / 4);
    std::copy(rgba.begin(), rgba.end(), reinterpret_cast<uint8_t*>(texels_.data() + first));
  }
  for (int code = 0; code < 256; ++code) {
    const float value = float(code) / 255;
    from_srgb_.push_back(value <= 0.04045F ? value / 12.92F
                                           : std::pow((value + 0.055F) / 1.055F, 2.4F));
  }
}

TextureSlot Images::slot(const Texture& texture) const {
  using namespace texture_flag;
  const Place& place = places_[size_t(texture.image)];
  const uint32_t flags = std::array{0U, kClampU, kMirrorU}[size_t(texture.wrap_u)] |
                         std::array{0U, kClampV, kMirrorV}[size_t(texture.wrap_v)] |
                         (texture.nearest ? kNearest : 0) | (texture.uv_set == 1 ? kSecondUvs : 0);
  return {place.first_texel,    place.width,          place.height,        flags,
          texture.transform[0], texture.transform[1], texture.transform[2]};
}

}  // namespace splatlight
