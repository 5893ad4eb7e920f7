// Gathers the light that one lobe reflects, in one tile of a key view.
#pragma once

#include "core/render/kept/key_light.h"
#include "core/render/pixel_sampler.h"
#include "core/render/tile.h"

namespace splatlight {

/// The diffuse lobe comes first: it chooses the texels' surfaces. Not safe to share between
/// threads, but gatherers of different tiles may share a key.
class KeyGatherer : SplatTermination {
 public:
  static constexpr int kTile = 32;
  static constexpr int kBlock = 8;
  /// The brightness of each block of a tile, by the lobes that have been gathered.
  using Levels = std::array<float, size_t{square(kTile / kBlock)}>;

  KeyGatherer(const Frame& frame, KeyLight& key, Lobe lobe, const Rect& tile,
              const Control& control);

  /// A texel of usual need takes so many samples.
  Counters gather(float usual_samples, Levels& levels);
  /// Sums over the samples that met the texel's surface. The albedo is the lobe's.
  [[nodiscard]] FilmPixel texel(int x, int y) const { return film_.pixel(x, y); }

 private:
  struct Block {
    Rect rect;
    int samples = 1;
  };

  void before_shading(Queues& queues) override;
  void expose(const SampleBatch& batch);
  /// Takes those of its texels that have the lobe up to so many samples.
  void sample(Block& block, int samples);
  /// Also adds the block's brightness to `level`.
  [[nodiscard]] float need_of(const Rect& block, float& level) const;

  const Frame& frame_;
  KeyLight& key_;
  Lobe lobe_;
  Film film_;
  std::vector<float> squares_;  ///< Of each texel's samples' brightness.
  PixelSampler sampler_;
};

}  // namespace splatlight
