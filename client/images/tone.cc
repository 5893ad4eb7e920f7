#include "client/images/tone.h"

#include <algorithm>
#include <cmath>

namespace splatlight::client {

Color tone_map(Color exposed) {
  constexpr float kKnee = 0.76F;
  constexpr float kHeadroom = 1 - kKnee;
  constexpr float kDesaturation = 0.15F;
  constexpr float kBrightest = 1e9F;  // Exposure may have overflowed.
  for (float& channel : exposed) channel = std::min(channel, kBrightest);
  const float peak = std::max({exposed[0], exposed[1], exposed[2]});
  if (peak <= kKnee) return exposed;
  const float new_peak = 1 - kHeadroom * kHeadroom / (peak + kHeadroom - kKnee);
  const float kept = 1 / (kDesaturation * (peak - new_peak) + 1);
  for (float& channel : exposed) channel = new_peak * (1 - kept + kept * channel / peak);
  return exposed;
}

uint8_t to_srgb(float linear) {
  constexpr int kSteps = 1 << 14;  // A step is at most a fifth of a code value.
  static const auto table = [] {
    std::array<uint8_t, kSteps + 1> codes{};
    for (int step = 0; step <= kSteps; ++step) {
      const double x = double(step) / kSteps;
      const double encoded = x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055;
      codes[step] = uint8_t(std::lround(255 * encoded));
    }
    return codes;
  }();
  return linear > 0 ? table[(int(std::min(linear, 1.F) * 2 * kSteps) + 1) / 2] : 0;
}

}  // namespace splatlight::client
