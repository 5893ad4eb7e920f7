// Spends samples where the denoiser needs them. It smooths a noisy wall well, but not noise that
// lies over edges and textures.
#pragma once

#include "core/render/film.h"

namespace splatlight {

/// In a picture of usual brightness, noise on anything darker is hardly seen.
inline constexpr float kDarkLevel = 0.06F;

/// How much two neighbours differ in shape. One sharp edge does not count for many.
float shape_contrast(Vec3 normal, Vec3 other);
/// The samples that a block needs, over the usual number: by the relative variance of one, and by
/// its pixels' mean contrast with the one above and the one beside.
float sample_need(float variance, float detail);

/// Of each block of a film. A block's need depends on its own pixels alone, so that a region gets
/// the samples that it would in the whole picture. Threads may work on different blocks.
class AdaptiveSampler {
 public:
  static constexpr int kBlock = 8;
  /// Every pixel takes so many, whose two halves show its noise.
  static constexpr int kProbeSamples = 8;

  /// `exposure` brings the picture to a usual brightness.
  AdaptiveSampler(const Rect& area, float exposure);

  /// To be called after each pass. Unless passes end on both halves of the probe, the need stays 1.
  void watch(const Film& film, const Rect& block, int samples);
  /// The block's samples, by when a pixel of usual need has taken `usual`.
  [[nodiscard]] int samples(const Rect& block, int usual) const;

 private:
  [[nodiscard]] size_t index(const Rect& block) const {
    return blocks_.index(block.x / kBlock, block.y / kBlock);
  }
  [[nodiscard]] float judge(const Film& film, const Rect& block) const;

  float dark_;
  Rect blocks_;
  std::vector<float> needs_;
  std::vector<float> first_halves_;  ///< Each pixel's brightness; negative until it is known.
};

}  // namespace splatlight
