// The compact encoding of a tile's radiance: three 16-bit mantissas that share an exponent.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace splatlight {

/// Half floats would clip a sun and flush a dim room, and a scale for each tile would make a pixel
/// depend on the region. This has a float's range, and depends on the pixel alone.
class CompactColor {
 public:
  std::array<uint16_t, 3> mantissas{};
  uint8_t exponent = 0;

  /// A negative channel, or one that is no number, becomes 0.
  static CompactColor of(float red, float green, float blue) {
    const std::array channels = {std::max(0.F, red), std::max(0.F, green), std::max(0.F, blue)};
    const float peak = std::max(channels[0], std::max(channels[1], channels[2]));
    const int peak_exponent = int(std::bit_cast<uint32_t>(peak) >> kFractionBits);
    const int unit_exponent = std::max(1, peak_exponent - 15);
    const float per_unit = power_of_two(2 * kBias - unit_exponent);
    const auto round = [&](float channel) {
      return uint16_t(std::min(channel * per_unit + 0.5F, float(UINT16_MAX)));
    };
    return {{round(channels[0]), round(channels[1]), round(channels[2])}, uint8_t(unit_exponent)};
  }

  [[nodiscard]] float channel(size_t index) const {
    return float(mantissas[index]) * power_of_two(exponent);
  }

 private:
  static constexpr int kFractionBits = 23;
  static constexpr int kBias = 127;

  static float power_of_two(int biased_exponent) {
    return std::bit_cast<float>(uint32_t(biased_exponent) << kFractionBits);
  }
};

}  // namespace splatlight
