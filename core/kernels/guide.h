// Where light comes from, in each cell of a scene's surfaces, so that bounce rays can aim there.
#pragma once

#include "core/math/octahedron.h"
#include "core/math/sampler.h"

namespace splatlight {

/// Parts surfaces by one of a point's six coordinates: its position, then its normal.
template <class Real>
struct CellSplitOf {
  Uint<Real> axis;
  Real at;
};
using CellSplit = CellSplitOf<float>;

/// What the pilot learnt of a cell, beside its directions.
template <class Real>
struct CellLightOf {
  Real trust;       ///< The share of diffuse samples that follow its directions.
  Real radiance;    ///< The mean of what arrives there; 0 if it is not known.
  Real visibility;  ///< Of the light that its light samples would bring, the share that gets there.
};
using CellLight = CellLightOf<float>;

/// Any guide leaves a picture unbiased; a good one makes it less noisy.
struct GuideView {
  /// A cell's directions are a grid over the unfolded octahedron, the leaves of a quadtree.
  static constexpr uint32_t kLevels = 4;
  static constexpr uint32_t kSide = 1 << kLevels;
  static constexpr uint32_t kBins = kSide * kSide;
  static constexpr uint32_t kNodes = kBins / 3;

  Table<CellSplit> splits{};  ///< A full binary heap, from 1 on: one entry for each cell.
  Table<CellLight> cells{};
  /// For each cell, a four-way heap of the chances of the left half, then of the lower quarter
  /// within the left half and within the right.
  Table<Vec3> nodes{};
  Table<float> chances{};  ///< For each cell, of each bin, row by row.

  [[nodiscard]] bool empty() const { return cells.size == 0; }

  template <class Real>
  [[nodiscard]] Uint<Real> cell_of(const Vector3<Real>& position,
                                   const Vector3<Real>& normal) const {
    Uint<Real> node = 1U;
    for (uint32_t width = 1; width < splits.size; width *= 2) {
      const CellSplitOf<Real> split = gather(splits, node);
      const Vector3<Real> key = select(has(split.axis, 4), normal, position);
      const Real along =
          select(has(split.axis, 2), key.z, select(has(split.axis, 1), key.y, key.x));
      node = node + node + select(along > split.at, 1U, 0U);
    }
    return node - splits.size;
  }

  template <class Real>
  static Uint<Real> bin_of(const Vector3<Real>& direction) {
    const Vector2<Real> place = to_octahedron(direction);
    const auto step = [](Real x) {
      return to_uint(smaller(larger(x * float(kSide), 0.F), kSide - 1.F));
    };
    return step(place.y) * kSide + step(place.x);
  }
};

/// Each lane's cell. The default has no guide.
template <class Real>
struct GuideCell : CellLightOf<Real> {
  const GuideView* guide = nullptr;
  Uint<Real> index = 0U;

  GuideCell() : CellLightOf<Real>{0, 0, 1} {}
  GuideCell(const GuideView& view, Uint<Real> cell) : GuideCell() {
    if (view.empty()) return;
    guide = &view;
    index = cell;
    static_cast<CellLightOf<Real>&>(*this) = gather(view.cells, index);
  }

  [[nodiscard]] Vector3<Real> sample(Vector2<Real> u) const {
    Uint<Real> node = 0U;
    Vector2<Real> corner(0);
    float side = 1;
    for (uint32_t level = 0; level < GuideView::kLevels; ++level) {
      const Vector3<Real> chances = gather(guide->nodes, index * GuideView::kNodes + node);
      const Mask<Real> left = choose(chances.x, u.x);
      const Mask<Real> lower = choose(select(left, chances.y, chances.z), u.y);
      side /= 2;
      corner += Vector2<Real>(select(left, 0.F, side), select(lower, 0.F, side));
      node = (node << 2) + select(left, 1U, 2U) + select(lower, 0U, 2U);
    }
    // Off the bin's rim, where rounding could put it in a neighbour.
    return from_octahedron(corner + (u * Real(0.9998F) + Real(1e-4F)) * Real(side));
  }

  /// Per solid angle.
  [[nodiscard]] Real pdf(const Vector3<Real>& direction) const {
    const Real chance =
        gather(guide->chances, index * GuideView::kBins + GuideView::bin_of(direction));
    return chance * float(GuideView::kBins) / octahedron_stretch(direction);
  }
};

}  // namespace splatlight
