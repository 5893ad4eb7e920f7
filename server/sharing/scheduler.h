// Shares the cores among requests.
#pragma once

#include <tbb/global_control.h>

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>

namespace splatlight::server {

/// Gives each request a thread and a TBB arena of its own, and lets the operating system share the
/// cores among them. In one common pool a small request would wait, because TBB does not take a
/// worker off a large loop. Thread-safe.
class Scheduler {
 public:
  Scheduler(int threads_per_request, size_t max_requests);
  /// Waits for every request to end.
  ~Scheduler();

  /// Calls `work` and then, when it no longer counts as running, `done`. Neither may throw. Throws
  /// Busy past the most requests, and ShuttingDown after `close`.
  void start(std::function<void()> work, std::function<void()> done);
  void close();
  /// Throws ShuttingDown after `close`.
  void check_open() const;

  [[nodiscard]] size_t running() const;

 private:
  const int threads_per_request_;
  const size_t max_requests_;
  const tbb::global_control pool_size_;
  mutable std::mutex mutex_;
  std::condition_variable thread_ended_;
  size_t running_ = 0;
  size_t live_threads_ = 0;
  bool closed_ = false;
};

}  // namespace splatlight::server
