// From radiance to what a display shows.
#pragma once

#include <array>
#include <cstdint>

#include "client/images/codecs.h"

namespace splatlight::client {

using Color = std::array<float, 3>;

/// The shoulder of Khronos's PBR Neutral curve: colours up to 0.76 stay as they are, and brighter
/// ones keep their hue on the way to white. Its toe is left out, since it crushes a room's shadows.
Color tone_map(Color exposed);

/// Of a linear value, which is clamped to between 0 and 1.
uint8_t to_srgb(float linear);

/// Exposed, tone-mapped and in sRGB.
Raster display_raster(const Picture& picture, float exposure, bool with_alpha);

}  // namespace splatlight::client
