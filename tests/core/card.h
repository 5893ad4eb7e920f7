// A card to put textures on: the square from -1 to 1 in X and Y, which faces +Z.
#pragma once

#include "tests/core/stage.h"

namespace splatlight {

/// Its first UV set shows an image upright.
inline Mesh card(float z = 0) {
  return {.positions = {{-1, -1, z}, {1, -1, z}, {1, 1, z}, {-1, 1, z}},
          .triangles = {{0, 1, 2}, {0, 2, 3}},
          .uvs = {{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}, {}}}};
}

/// Top left, top right, bottom left, bottom right.
template <class T>
using Quarters = std::array<T, 4>;
using Texel = std::array<uint8_t, 4>;

/// Adds an image of four even quarters, so large that no way of filtering it matters.
inline Texture paint(Stage& stage, const Quarters<Texel>& quarters) {
  constexpr uint32_t kHalf = 32;
  Image image{2 * kHalf, 2 * kHalf};
  for (uint32_t y = 0; y < image.height; ++y) {
    for (uint32_t x = 0; x < image.width; ++x) {
      for (const uint8_t code : quarters[y / kHalf * 2 + x / kHalf]) image.rgba.push_back(code);
    }
  }
  stage.model.images.push_back(std::move(image));
  return {.image = int(stage.model.images.size()) - 1, .nearest = true};
}

/// Shows white at right angles to it as radiance 1.
inline PunctualLight sun_from(Vec3 direction, Rgb color = Rgb(1)) {
  return {
      .type = PunctualLight::Type::kDirectional, .intensity = kPi * color, .direction = -direction};
}

}  // namespace splatlight
