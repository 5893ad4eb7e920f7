#pragma once

#include <cstdint>

namespace splatlight {

enum class Shape : uint8_t { kDisc, kEllipse, kClipped };

}  // namespace splatlight
