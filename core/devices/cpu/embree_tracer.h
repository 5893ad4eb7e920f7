// The CPU's tracer.
#pragma once

#include "core/devices/tracer.h"

namespace splatlight {

/// Shadow rays count the surfaces of materials that are `see_through`, and stop at the others. What
/// the view shows must outlive the tracer.
std::unique_ptr<const Tracer> make_embree_tracer(const GeometryView& geometry,
                                                 const std::vector<bool>& see_through,
                                                 const Control& control);

}  // namespace splatlight
