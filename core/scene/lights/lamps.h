// The lights that have a place: emissive triangles, point lights and spot lights.
#pragma once

#include "core/math/sampler.h"
#include "core/scene/contact.h"
#include "core/scene/lights/light_tree.h"

namespace splatlight {

/// The placements and images must outlive it.
class Lamps {
 public:
  Lamps(std::span<const Placement> placements, std::span<const Image> images,
        std::span<const PunctualLight> lights, WorldPoint model_origin);

  [[nodiscard]] bool empty() const { return panels_.empty() && bulbs_.empty(); }
  /// Uses two of the sampler's dimensions.
  [[nodiscard]] LightSample sample(const Receiver& receiver, Sampler sampler,
                                   uint32_t dimension) const;
  /// The density per solid angle with which `sample` finds this point of an emissive surface.
  [[nodiscard]] float density(const Receiver& receiver, const Contact& contact) const;

  [[nodiscard]] size_t bytes() const;
  static size_t estimate_bytes(size_t lamps);

 private:
  /// An emissive triangle.
  struct Panel {
    Triangle shape;
    const Placement* placement;
    uint32_t triangle;
    float area;

    /// Near by, points spread evenly over its area would be far from even over directions.
    [[nodiscard]] bool looms_over(Vec3 point) const;
    [[nodiscard]] LightSample sample(Vec3 point, Vec2 u, std::span<const Image> images) const;
    [[nodiscard]] float density(Vec3 point, Vec3 on_panel) const;
  };

  /// A point or spot light.
  struct Bulb {
    Vec3 position, axis;
    Rgb intensity;
    float range;
    float cone_scale, cone_offset;

    [[nodiscard]] LightSample sample(Vec3 point) const;
  };

  std::span<const Placement> placements_;
  std::span<const Image> images_;
  std::vector<Panel> panels_;
  std::vector<Bulb> bulbs_;
  std::vector<uint32_t> first_panel_;  ///< Of each placement.
  LightTree tree_;                     ///< Over the panels, then the bulbs.
};

}  // namespace splatlight
