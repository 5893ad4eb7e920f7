#pragma once

#include <cstddef>
#include <string_view>

namespace splatlight {

/// Immutable, and so safe to share between threads.
class SplatSet {
 public:
  [[nodiscard]] size_t bytes() const;
};

/// The vector instructions that splat tracing uses on this CPU, such as "AVX2".
std::string_view instruction_set();

}  // namespace splatlight
