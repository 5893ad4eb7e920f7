// The bounded queue between a request's work and its slow reader.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>

#include "core/base/control.h"

namespace splatlight::server {

/// Holds its capacity in bytes plus one message at most. Thread-safe.
template <class Message>
class Outbox {
 public:
  explicit Outbox(size_t capacity) : capacity_(capacity) {}

  /// Waits for room. Throws Cancelled if the reader has gone.
  void push(Message message, size_t bytes) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || bytes_ < capacity_; });
    if (closed_) throw Cancelled();
    add(std::move(message), bytes);
  }

  /// Never waits: drops the message if there is no room.
  void offer(Message message, size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (!closed_ && bytes_ < capacity_) add(std::move(message), bytes);
  }

  /// Waits for a message. Gives none once the outbox is closed and empty.
  std::optional<Message> pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !queue_.empty(); });
    if (queue_.empty()) return std::nullopt;
    auto [message, bytes] = std::move(queue_.front());
    queue_.pop_front();
    bytes_ -= bytes;
    changed_.notify_all();
    return std::move(message);
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  void add(Message message, size_t bytes) {
    queue_.emplace_back(std::move(message), bytes);
    bytes_ += bytes;
    changed_.notify_all();
  }

  const size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<Message, size_t>> queue_;
  size_t bytes_ = 0;
  bool closed_ = false;
};

}  // namespace splatlight::server
