// Open Image Denoise, where the build has it.
#pragma once

#include "core/math/control.h"
#include "core/render/render.h"

namespace splatlight {

/// A crop gives the full frame's pixels if it has this margin, and starts on a multiple of 32.
inline constexpr int kDenoiserMargin = 128;
/// The most that the denoiser takes for its own work, whatever the picture's size.
inline constexpr size_t kDenoiserMegabytes = 512;

/// Denoises the colour in place, guided by albedo and normal. `scale` brings the picture to a usual
/// brightness; left to itself the denoiser would choose another for each crop.
void denoise(Picture& picture, float scale, Quality quality, const Control& control);

}  // namespace splatlight
