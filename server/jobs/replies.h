// The way from a request's work to its client.
#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>

#include "splatlight/v1/service.pb.h"

namespace splatlight::server {

/// So many bytes of a stream may wait for its reader before the work does. A batch has room for a
/// compact frame of 1280x720, so that the next is rendered meanwhile.
template <class Message>
inline constexpr size_t kOutboxBytes = size_t{2} << 20;
template <>
inline constexpr size_t kOutboxBytes<v1::RenderBatchResponse> = size_t{8} << 20;

/// Where a request's messages go.
template <class Message>
class Replies {
 public:
  /// Waits for a slow reader. Throws Cancelled if the reader has gone.
  virtual void send(Message message) = 0;
  /// Never waits: drops the message if the reader is behind. Safe to call from any thread.
  virtual void offer(Message message) = 0;

  /// Offers each new stage, and then ten messages a second at most. Safe to call from any thread.
  void report([[maybe_unused]] std::string_view stage, [[maybe_unused]] float fraction) {
    if constexpr (requires(Message message) { message.mutable_progress(); }) {
      const std::scoped_lock lock(progress_mutex_);
      if (stage == stage_ && Clock::now() < reported_ + kProgressInterval) return;
      stage_ = stage;
      reported_ = Clock::now();
      Message message;
      message.mutable_progress()->set_stage(stage_);
      message.mutable_progress()->set_fraction(fraction);
      offer(std::move(message));
    }
  }

 protected:
  ~Replies() = default;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kProgressInterval{100};

  std::mutex progress_mutex_;
  std::string stage_;
  Clock::time_point reported_;
};

}  // namespace splatlight::server
