// The module around OpenImageIO. That library takes longer to load than many pictures take to
// render, so nothing links to this module: it is opened at run time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace splatlight::client {

enum class ChannelType : uint8_t { kByte, kFloat, kId };

struct Channel {
  std::string name;
  ChannelType type;
};

/// Interleaved pixels, row by row from the top. Bytes are sRGB with straight alpha.
struct Raster {
  int width = 0;
  int height = 0;
  std::vector<Channel> channels{};
  std::vector<unsigned char> pixels{};
};

/// Fills `file` in the format "png", "jpeg" or "openexr". Throws std::runtime_error.
extern "C" void splatlight_encode(const Raster& raster, const char* format,
                                  std::vector<unsigned char>& file);

}  // namespace splatlight::client
