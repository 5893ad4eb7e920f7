// A wide bounding volume hierarchy over boxes, as Embree builds it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/vector.h"

namespace splatlight {

/// A node of a wide bounding volume hierarchy: an inner one has children, a leaf has items.
struct BoxNode {
  static constexpr int kWidth = 8;
  Box bounds{};
  bool leaf = false;
  int count = 0;
  std::array<uint32_t, kWidth> entries{};  ///< Indices of nodes, or of items.
};

/// Builds by the surface area heuristic. The root comes first and parents precede their children.
std::vector<BoxNode> build_box_tree(std::span<const Box> items);

}  // namespace splatlight
