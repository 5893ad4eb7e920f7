// Chooses the kernels at run time.
#pragma once

#include "core/devices/tracer.h"

namespace splatlight {

/// The widest that this processor runs.
const Stages& cpu_stages();

}  // namespace splatlight
