// How much rough lobes reflect in all, integrated once.
#pragma once

#include "core/kernels/bsdf/microfacet.h"

namespace splatlight {

/// Thread-safe.
AlbedoTable microfacet_albedos();

}  // namespace splatlight
