#pragma once

#include <chrono>
#include <thread>

namespace splatlight::harness {

/// Waits for `condition`, long enough for a loaded machine. False if it never held.
template <class Condition>
[[nodiscard]] bool eventually(const Condition& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 120s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(2ms);
  }
  return true;
}

}  // namespace splatlight::harness
