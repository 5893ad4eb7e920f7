// Standard error: progress, notes and warnings.
#pragma once

#include <chrono>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace splatlight::client {

/// Shows a bar on a terminal, and plain lines in a pipe. Thread-safe.
class Console {
 public:
  explicit Console(bool quiet);
  ~Console();

  /// Names the frame that the following progress belongs to, of a batch of `count`.
  void begin_frame(size_t index, size_t count);
  void progress(const std::string& stage, float fraction);
  void note(const std::string& text);
  /// Each text is shown once, even when quiet.
  void warn(const std::string& text);
  /// Takes the bar away, before something else is printed.
  void clear();

  [[nodiscard]] std::vector<std::string> warnings();

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::string describe(float fraction, Clock::time_point now) const;
  void print(const std::string& text, bool as_bar);

  const bool quiet_;
  const bool terminal_;
  std::recursive_mutex mutex_;
  bool bar_shown_ = false;
  std::string stage_;
  std::set<std::string> announced_{"upload", "import"};  ///< These two only if they take long.
  Clock::time_point stage_began_, last_shown_;
  size_t frame_ = 0;
  size_t frames_ = 1;
  Clock::time_point second_frame_began_;  ///< The first one pays for the splats too.
  std::vector<std::string> warnings_;
};

}  // namespace splatlight::client
