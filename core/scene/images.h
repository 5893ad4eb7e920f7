// A model's images, in one array.
#pragma once

#include "core/kernels/texture.h"
#include "core/scene/description.h"

namespace splatlight {

/// Immutable, and so safe to share between threads, and between sets of materials.
class Images {
 public:
  explicit Images(std::vector<Image> images);

  [[nodiscard]] TextureSlot slot(const Texture& texture) const;
  [[nodiscard]] TextureView view() const { return {texels_, from_srgb_}; }
  [[nodiscard]] size_t bytes() const { return bytes_of(texels_, places_); }

 private:
  struct Place {
    uint32_t first_texel, width, height;
  };

  FlatVector<uint32_t> texels_;
  FlatVector<float> from_srgb_;
  std::vector<Place> places_;
};

}  // namespace splatlight
