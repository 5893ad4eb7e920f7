// Checks of core's own contracts, in debug and sanitizer builds.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace splatlight {

#if !defined(NDEBUG) || defined(SPLATLIGHT_CHECKS)
inline constexpr bool kChecks = true;
#else
inline constexpr bool kChecks = false;
#endif

}  // namespace splatlight

/// The condition always compiles, but runs only where checks are on.
#define SPLATLIGHT_CHECK(condition)                                                      \
  do {                                                                                   \
    if (::splatlight::kChecks && !(condition)) {                                         \
      std::fprintf(stderr, "%s:%d: check failed: %s\n", __FILE__, __LINE__, #condition); \
      std::abort();                                                                      \
    }                                                                                    \
  } while (false)
