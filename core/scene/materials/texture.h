// Reading images.
#pragma once

#include "core/scene/description.h"

namespace splatlight {

enum class Encoding : bool { kLinear, kSrgb };

/// Linear RGB and alpha at `uv`, after the texture's transform.
Vec4 sample_texture(const Image& image, const Texture& texture, Vec2 uv, Encoding encoding);

}  // namespace splatlight
