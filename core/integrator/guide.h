// Builds a guide from the light that paths found.
#pragma once

#include <array>
#include <span>

#include "core/kernels/guide.h"
#include "core/kernels/lights/light_sample.h"

namespace splatlight {

/// Parts a scene's surfaces, by place and by normal, into 2^`depth` cells that are small where the
/// points crowd. A turn of the normal counts as a step of `reach`.
FlatVector<CellSplit> split_into_cells(std::span<const Receiver> points, int depth, float reach);

/// What one bounce found, as brightnesses with its path's throughput.
struct Find {
  uint32_t cell, bin;
  float light;
  float throughput;            ///< What that would be, were all radiance 1.
  float shadowed, unshadowed;  ///< What its shadow rays brought, and what they set out with.
};

/// The sums of a cell's finds.
struct CellFinds {
  std::array<float, GuideView::kBins> light{};  ///< In each direction.
  double total = 0, throughput = 0, shadowed = 0, unshadowed = 0;

  void add(const Find& find);
};

/// Immutable, and so safe to share between threads. The default guides nothing.
class Guide {
 public:
  Guide() = default;
  Guide(FlatVector<CellSplit> splits, std::span<const CellFinds> finds);

  [[nodiscard]] GuideView view() const { return {splits_, cells_, nodes_, chances_}; }
  [[nodiscard]] size_t bytes() const { return bytes_of(splits_, cells_, nodes_, chances_); }

 private:
  FlatVector<CellSplit> splits_;
  FlatVector<CellLight> cells_;
  FlatVector<Vec3> nodes_;
  FlatVector<float> chances_;
};

}  // namespace splatlight
