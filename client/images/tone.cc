#include "client/images/tone.h"

#include <algorithm>
#include <cmath>

namespace splatlight::client {
namespace {

constexpr int kSteps = 1 << 14;  // A step is at most a fifth of a code value.
using SrgbTable = std::array<uint8_t, kSteps + 1>;

const SrgbTable& srgb_table() {
  static const SrgbTable table = [] {
    SrgbTable codes{};
    for (int step = 0; step <= kSteps; ++step) {
      const double x = double(step) / kSteps;
      const double encoded = x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055;
      codes[step] = uint8_t(std::lround(255 * encoded));
    }
    return codes;
  }();
  return table;
}

uint8_t srgb_code(const SrgbTable& table, float linear) {
  return table[(int(std::min(std::max(0.F, linear), 1.F) * 2 * kSteps) + 1) >> 1];
}

}  // namespace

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

uint8_t to_srgb(float linear) { return srgb_code(srgb_table(), linear); }

// Flattened, since calls for each pixel would take longer than the arithmetic.
[[gnu::flatten]] Raster display_raster(const Picture& picture, float exposure, bool with_alpha) {
  Raster raster{picture.width(), picture.height(), with_alpha ? 4U : 3U};
  raster.pixels.resize(picture.rgba.size() / 4 * raster.channels);
  const SrgbTable& table = srgb_table();
  unsigned char* out = raster.pixels.data();
  for (const float* in = picture.rgba.data(), *end = in + picture.rgba.size(); in < end; in += 4) {
    const float scale = with_alpha && in[3] > 0 ? exposure / in[3] : exposure;
    for (float shown : tone_map({in[0] * scale, in[1] * scale, in[2] * scale})) {
      *out++ = srgb_code(table, shown);
    }
    if (with_alpha) *out++ = uint8_t(std::lround(255 * std::clamp(in[3], 0.F, 1.F)));
  }
  return raster;
}

}  // namespace splatlight::client
