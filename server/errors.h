// Faults that a client can act on. Any other exception is a broken contract inside the server.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "common/errors.h"

namespace splatlight::server {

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
