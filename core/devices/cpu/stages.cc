#include "core/devices/cpu/stages.h"

#include <hwy/targets.h>

namespace splatlight {

// Each is compiled from compiled_stages.cc.
extern const Stages kScalarStages, kSse4Stages, kAvx2Stages, kAvx512Stages, kNeonStages;

const Stages& cpu_stages() {
  [[maybe_unused]] const int64_t targets = hwy::SupportedTargets();
#if HWY_ARCH_X86_64
  if ((targets & HWY_AVX3) != 0) return kAvx512Stages;
  if ((targets & HWY_AVX2) != 0) return kAvx2Stages;
  if ((targets & HWY_SSE4) != 0) return kSse4Stages;
#elif HWY_ARCH_ARM_A64
  if ((targets & HWY_NEON) != 0) return kNeonStages;
#endif
  return kScalarStages;
}

}  // namespace splatlight
