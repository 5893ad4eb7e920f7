// All that core asks of Embree.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x3.hpp>
#include <memory>
#include <span>
#include <vector>

#include "core/base/control.h"
#include "core/scene/description.h"

namespace splatlight {

/// A ray, up to a distance.
struct Segment {
  Ray ray{};
  float length = kInfinity;
};

/// A mesh where it stands, in the model's own coordinates.
struct Placement {
  const Mesh* mesh = nullptr;  ///< Its positions are followed by a spare one, which Embree reads.
  const Material* material = nullptr;
  bool see_through = false;  ///< Some light goes straight through: alpha, or clear glass.
  bool instanced = false;  ///< Otherwise the mesh is already in place and the matrices are unused.
  glm::mat4x3 transform{1};
  glm::mat3 normal_transform{1};
  float handedness = 1;  ///< -1 if the transform mirrors.
  uint32_t object_id = 0;
};

/// A point of a placed triangle.
struct TriangleHit {
  const Placement* placement = nullptr;  ///< Null if nothing was hit.
  uint32_t triangle = 0;
  Vec2 weights{0};  ///< Of the second and third corner.
  float t = kInfinity;
};

enum class Occlusion : uint8_t { kClear, kSeeThrough, kBlocked };

/// Whether a batch's neighbouring rays start close together and point much the same way.
enum class Coherent : bool { kNo, kYes };

/// Immutable, and so safe to share between threads. The placements must outlive it.
class TriangleTree {
 public:
  TriangleTree(std::span<const Placement> placements, const Control& control);
  ~TriangleTree();

  [[nodiscard]] TriangleHit intersect(const Segment& segment) const;
  void intersect(std::span<const Segment> segments, std::span<TriangleHit> hits,
                 Coherent coherent) const;
  void occlude(std::span<const Segment> segments, std::span<Occlusion> results,
               Coherent coherent) const;
  [[nodiscard]] size_t bytes() const;

 private:
  struct Handles;
  std::span<const Placement> placements_;
  std::unique_ptr<Handles> handles_;
};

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
