// A wide bounding volume hierarchy over splats, searched by many rays at once.
#pragma once

#include <span>
#include <vector>

#include "core/base/table.h"
#include "core/devices/cpu/box_tree.h"
#include "core/math/splat.h"

namespace splatlight {

struct SplatHit {
  uint32_t splat = kNone;
  float t = kInfinity;

  explicit operator bool() const { return splat != kNone; }
};

/// Which of the splats that face a ray it ends on.
enum class Pick : bool {
  kNearest,
  /// Among those within a tolerance of the nearest, the one hit closest to its centre. Overlapping
  /// splats then share a surface out between them as `locate` does.
  kOwner,
};

/// A ray of a batch, and a splat on its way.
struct Meeting {
  uint32_t ray;
  uint32_t splat;
};

/// A point of the real scene.
struct SurfacePoint {
  Vec3 position;
  Vec3 normal;
  uint32_t material;
};

/// Immutable, and so safe to share between threads. Batches of some hundreds are quickest.
class SplatTree {
 public:
  static constexpr size_t kWidth = BoxNode::kWidth;
  using Floats = std::array<float, kWidth>;
  using Integers = std::array<int32_t, kWidth>;

  struct alignas(64) Node {
    std::array<Floats, 6> planes;  ///< Least and greatest x, then y, then z.
    Integers children;             ///< A node's index, or the complement of a leaf's.
    Floats tolerance;              ///< The greatest in each child.
  };
  struct alignas(64) Leaf {
    std::array<Floats, 3> centre, normal;
    Floats radius_squared;
    Integers splat;
    std::array<std::array<Floats, 3>, Splat::kEdges> edges;
    Floats tolerance;
    Integers material;
  };

  /// The splats all have one shape.
  explicit SplatTree(std::span<const Splat> splats);

  void trace(std::span<const Segment> segments, std::span<SplatHit> hits, Pick pick) const;
  /// Appends every facing splat that each segment meets.
  void collect(std::span<const Segment> segments, std::vector<Meeting>& meetings) const;
  /// Finds the splat that stands for each point: of its material, facing its way, and nearest.
  void locate(std::span<const SurfacePoint> points, std::span<uint32_t> splats) const;
  /// Finds some splat that could stand for each point, which is far quicker if the points lie close
  /// together. Which one depends on the points before; whether there is one does not.
  void locate_any(std::span<const SurfacePoint> points, std::span<uint32_t> splats) const;

  [[nodiscard]] size_t bytes() const;
  [[nodiscard]] const Node* nodes() const { return nodes_.data(); }
  [[nodiscard]] const Leaf* leaves() const { return leaves_.data(); }
  [[nodiscard]] Shape shape() const { return shape_; }

 private:
  FlatVector<Node> nodes_;
  FlatVector<Leaf> leaves_;
  Shape shape_;
};

}  // namespace splatlight
