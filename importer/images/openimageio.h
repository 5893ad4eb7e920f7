// The interface of the module that holds OpenImageIO. That library takes longer to load than most
// scenes do, so the importer loads it only for formats that stb_image lacks.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "importer/images/primaries.h"

namespace splatlight::importer {

enum class PixelFormat : uint8_t { kRgbaBytes, kLinearRgbFloats };

struct ImageRequest {
  PixelFormat format;
  std::function<void*(uint32_t width, uint32_t height)> allocate{};  ///< Where the pixels go.
  // What the file says of them.
  Primaries primaries = kSrgb;
  bool is_cube = false;
};

/// False if the file is damaged or no image.
extern "C" bool splatlight_decode_image(std::string_view file, ImageRequest& request);

}  // namespace splatlight::importer
