// Open Image Denoise, where the build has it.
#pragma once

#include "core/base/control.h"
#include "core/render/lost_light.h"
#include "core/render/render.h"

namespace splatlight {

/// The denoiser works on a grid of this step, which starts at the corner of its input.
inline constexpr int kDenoiserStep = LightCells::kSide;
/// The input reaches this far beyond the pixels. The denoiser spoils its rim, most of all at sizes
/// that are not whole steps.
inline constexpr int kDenoiserRim = 8;
/// A square of that grid depends on the input up to this far away: the network's reach, and then
/// that of the light which is given back.
inline constexpr int kDenoiserReach = 80 + LightCells::kReach;

/// The most that the denoiser takes for its own work. With less, its tiles mostly overlap, and it
/// takes up to three times as long.
inline size_t denoiser_megabytes(size_t pixels) { return pixels < 1'200'000 ? 384 : 512; }

/// About the most memory that it takes beside the picture.
inline size_t estimate_denoiser_bytes(size_t pixels) {
  return std::min(pixels * 1300 + (size_t{24} << 20), denoiser_megabytes(pixels) << 20);
}

/// What to give the denoiser for these pixels.
inline Rect denoiser_input(const Rect& pixels) {
  const auto padded = [](int size) {
    return (size + 2 * kDenoiserRim + kDenoiserStep - 1) / kDenoiserStep * kDenoiserStep;
  };
  return {pixels.x - kDenoiserRim, pixels.y - kDenoiserRim, padded(pixels.width),
          padded(pixels.height)};
}

/// Whether a picture's albedo and normal may be taken for true.
enum class Features : bool { kNoisy, kClean };

/// Denoises the colour in place, helped by albedo and normal, and keeps its energy. `scale` brings
/// the picture to a usual brightness; left to itself the denoiser would choose another for each
/// crop.
void denoise(Picture& picture, float scale, Quality quality, const Control& control,
             Features features = Features::kNoisy);

}  // namespace splatlight
