// What one request may ask for.
#pragma once

#include <cstdint>

#include "server/loading/load.h"

namespace splatlight::server {

struct Limits {
  uint64_t upload_bytes = uint64_t{2} << 30;  ///< Of one file.
  uint64_t pixels = uint64_t{16384} * 16384;
  uint64_t samples = 1 << 20;
  uint64_t rays = 500'000'000;
  uint64_t render_seconds = 24 * 3600;
  LoadLimits load{};
};

}  // namespace splatlight::server
