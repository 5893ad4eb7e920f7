// Built in place of denoiser.cc where Open Image Denoise cannot be had.
#include "core/render/denoiser.h"

namespace splatlight {

bool has_denoiser() { return false; }

void denoise(Picture& /*picture*/, float /*scale*/, Quality /*quality*/, const Control& /*control*/,
             Features /*features*/) {
  throw std::logic_error("this build has no denoiser");
}

}  // namespace splatlight
