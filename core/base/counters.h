// What a render or a build did, for logs and benchmarks.
#pragma once

#include <cstdint>
#include <mutex>

namespace splatlight {

/// Not safe to share between threads.
struct Counters {
  uint64_t paths = 0;
  uint64_t triangle_rays = 0;
  uint64_t splat_rays = 0;
  uint64_t shadow_rays = 0;
  uint64_t shading_points = 0;
  uint64_t dropped_samples = 0;  ///< Their light was not finite.

  Counters& operator+=(const Counters& other) {
    paths += other.paths;
    triangle_rays += other.triangle_rays;
    splat_rays += other.splat_rays;
    shadow_rays += other.shadow_rays;
    shading_points += other.shading_points;
    dropped_samples += other.dropped_samples;
    return *this;
  }
};

/// The sum of what many tasks counted. Thread-safe.
class CounterSum {
 public:
  void add(const Counters& part) {
    const std::scoped_lock lock(mutex_);
    total_ += part;
  }
  [[nodiscard]] Counters total() const {
    const std::scoped_lock lock(mutex_);
    return total_;
  }

 private:
  mutable std::mutex mutex_;
  Counters total_;
};

}  // namespace splatlight
