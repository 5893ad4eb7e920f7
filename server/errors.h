// Faults that a client can act on. Any other exception is a broken contract inside the server.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace splatlight::server {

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

/// The request needs files that the server does not hold whole.
struct MissingFiles : std::runtime_error {
  struct File {
    std::string digest;
    uint64_t received = 0;
  };
  MissingFiles(const std::string& message, std::vector<File> missing)
      : runtime_error(message), files(std::move(missing)) {}
  std::vector<File> files;
};

struct NotFound : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Other requests hold what this one needs. It can succeed later.
struct Busy : std::runtime_error {
  using runtime_error::runtime_error;
};

struct ShuttingDown : std::runtime_error {
  ShuttingDown() : runtime_error("the server is shutting down") {}
};

struct Unauthenticated : std::runtime_error {
  using runtime_error::runtime_error;
};

struct PermissionDenied : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace splatlight::server
