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
  /// Told of each sample that was dropped since its light was not finite, in words that find it
  /// again: the same work drops the same samples. Called as `on_progress` is.
  std::function<void(std::string_view sample)> on_dropped{};

  void check() const {
    if (stop.stop_requested()) throw Cancelled();
  }
  void drop(std::string_view sample) const {
    if (on_dropped) on_dropped(sample);
  }
  void report(std::string_view stage, float fraction) const {
    check();
    if (on_progress) on_progress(stage, fraction);
  }
};

}  // namespace splatlight
