// How much light gets along a shadow ray. Panes and bulbs let it through unbent, since no sampled
// direction would ever find a sun or a small lamp behind them.
#pragma once

#include "core/scene/model.h"

namespace splatlight {

/// Follows a ray through solid glass, to tell a pane, which hardly turns it, from a lens.
class PaneTest {
 public:
  /// Whether the glass that the ray has crossed, up to this surface, was a pane.
  bool cross(const Contact& contact, const Material& material) {
    if (!material.solid) return true;
    const Vec3 entry = entry_;
    entry_ = contact.from_behind ? Vec3(0) : contact.normal;
    return !contact.from_behind || entry == Vec3(0) || dot(entry, contact.normal) > 0.985F;
  }

 private:
  Vec3 entry_{0};
};

/// Of a segment that meets only see-through surfaces. Light that comes through a lens is left to
/// the paths that it bends, if `paths_find_light`.
Rgb transmittance(const Model& model, Segment segment, bool paths_find_light);

}  // namespace splatlight
