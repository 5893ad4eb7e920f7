// Linear colours of other spaces, in ours.
#pragma once

#include <array>
#include <glm/mat3x3.hpp>

namespace splatlight::importer {

/// The x and y of red, green, blue and white.
using Primaries = std::array<float, 8>;

inline constexpr Primaries kSrgb = {0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};
inline constexpr Primaries kXyz = {1, 0, 0, 1, 0, 0, 1. / 3, 1. / 3};

/// To sRGB's primaries, such that white stays white. The identity for primaries that make no sense,
/// such as the zeros that some programs write.
glm::mat3 to_rgb(const Primaries& primaries);

}  // namespace splatlight::importer
