// How long work is watched and stopped.
#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string_view>

namespace splatlight {

/// Thrown by work whose stop was requested.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

/// Work runs in the caller's TBB arena, and looks at `stop` every few milliseconds.
struct Control {
  std::stop_token stop{};
  /// Called from any worker thread, also concurrently. Must not block.
  std::function<void(std::string_view stage, float fraction)> on_progress{};

  void check() const {
    if (stop.stop_requested()) throw Cancelled();
  }
  void report(std::string_view stage, float fraction) const {
    check();
    if (on_progress) on_progress(stage, fraction);
  }
};

}  // namespace splatlight
