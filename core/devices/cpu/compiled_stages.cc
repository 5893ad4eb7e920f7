// Compiled once for each instruction set, with its flags, as the table named SPLATLIGHT_STAGES.
//
// Everything is inlined: were a function of another file left out of line, the linker might take
// this copy of it for processors that lack the instructions. A test checks that none is.
#include "core/devices/tracer.h"
#include "core/kernels/stages/arrive.h"
#include "core/kernels/stages/generate.h"
#include "core/kernels/stages/recall.h"
#include "core/kernels/stages/shade.h"
#include "core/kernels/stages/transmit.h"

#ifndef SPLATLIGHT_SCALAR
#include "core/devices/cpu/wide.h"
#endif

namespace splatlight {
namespace {

#ifdef SPLATLIGHT_SCALAR
using Real = float;
#else
using Real = HWY_NAMESPACE::Wide;
#endif

template <auto kKernel, class... Arguments>
[[gnu::flatten]] void inlined(Arguments... arguments) {
  kKernel(arguments...);
}

}  // namespace

extern constinit const Stages SPLATLIGHT_STAGES{
    SPLATLIGHT_INSTRUCTION_SET, NumberTypes<Real>::kLanes, inlined<generate<Real>>,
    inlined<arrive<Real>>,      inlined<recall<Real>>,     inlined<shade<Real>>,
    inlined<transmit<Real>>};

}  // namespace splatlight
