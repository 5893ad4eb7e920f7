// Faults in a user's input, which the importer finds and the server reports.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace splatlight {

/// A damaged file or a senseless request. The message names the cause.
struct BadInput : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Input past a stated limit. The message gives both numbers.
struct LimitExceeded : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The scene names files that were not sent.
struct MissingAssets : std::runtime_error {
  MissingAssets(const std::string& message, std::vector<std::string> missing)
      : runtime_error(message), names(std::move(missing)) {}
  std::vector<std::string> names;
};

}  // namespace splatlight
