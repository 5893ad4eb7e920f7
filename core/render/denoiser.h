// Open Image Denoise, where the build has it.
#pragma once

#include "core/base/control.h"
#include "core/render/render.h"

namespace splatlight {

/// A crop gives the full frame's pixels if it has this margin, and starts on a multiple of 32.
inline constexpr int kDenoiserMargin = 128;

/// The most that the denoiser takes for its own work. With less, its tiles would mostly overlap.
inline size_t denoiser_megabytes(size_t pixels) { return pixels < 1'200'000 ? 256 : 512; }

/// What to give the denoiser for these pixels. It spoils the rim of its input, most of all at sizes
/// that are not multiples of 16.
inline Rect denoiser_input(const Rect& pixels) {
  constexpr int kRim = 8;
  const auto padded = [](int size) { return (size + 2 * kRim + 15) / 16 * 16; };
  return {pixels.x - kRim, pixels.y - kRim, padded(pixels.width), padded(pixels.height)};
}

/// Denoises the colour in place, helped by albedo and normal, and keeps its energy. `scale` brings
/// the picture to a usual brightness; left to itself the denoiser would choose another for each
/// crop.
void denoise(Picture& picture, float scale, Quality quality, const Control& control);

}  // namespace splatlight
