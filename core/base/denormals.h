// Numbers too small for a float's usual form take some x86 processors a hundred times as long.
#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace splatlight {

/// While it lasts, its thread takes them for zero, as Embree asks.
class FlushDenormals {
#ifdef __SSE2__
 public:
  FlushDenormals() { _mm_setcsr(before_ | kFlushToZero | kDenormalsAreZero); }
  FlushDenormals(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(before_); }

 private:
  static constexpr unsigned kFlushToZero = 0x8000;
  static constexpr unsigned kDenormalsAreZero = 0x40;
  unsigned before_ = _mm_getcsr();
#endif
};

}  // namespace splatlight
