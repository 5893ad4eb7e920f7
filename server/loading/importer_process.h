// One run of splatlight-import.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "importer/protocol/channel.h"

namespace splatlight::server {

/// The process ends with this object, on a stop request, or with the thread that made it.
class ImporterProcess {
 public:
  /// Runs the program that SPLATLIGHT_IMPORTER names, or else the one beside this executable.
  ImporterProcess(std::chrono::seconds time_limit, const std::stop_token& stop);
  ~ImporterProcess() { end(); }

  importer::Channel& channel() { return *channel_; }

  /// Ends the process if it still runs, and says how it ended.
  std::string end();

 private:
  std::optional<importer::Channel> channel_;
  pid_t pid_ = 0;
  std::optional<std::stop_callback<std::function<void()>>> kill_on_stop_;
};

}  // namespace splatlight::server
