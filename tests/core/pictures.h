// Pictures of stages, and how far they are from what they should be.
#pragma once

#include <gtest/gtest.h>

#include "tests/core/stage.h"

namespace splatlight {

/// The modes that show textures and gloss.
inline constexpr std::array kDetailedModes{Mode::kExact, Mode::kSplats};

/// On a splat set of so many first rays, where the mode needs one.
Picture take(const Stage& stage, const Camera& camera, const RenderSettings& settings,
             size_t rays = 10'000);

/// An orthographic view, with +Y up, of a square of this side.
Camera look_straight(WorldPoint from, WorldPoint at, float side);

Rgb mean_color(const Picture& picture);

/// Whether all channels are within `tolerance`.
testing::AssertionResult is_near(Rgb color, Rgb expected, float tolerance);

/// Of relative differences over 10x10 blocks, as in docs/method.md.
struct Errors {
  float energy;  ///< Their mean.
  float block;   ///< The 95th percentile of their size.
};
Errors compare(const Picture& picture, const Picture& reference);

}  // namespace splatlight
