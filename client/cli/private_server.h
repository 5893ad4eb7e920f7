// A splatlightd for this process alone.
#pragma once

#include <sys/types.h>

#include <string>

namespace splatlight::client {

/// Listens on a Unix socket in a folder that only this user can enter. The server ends, and the
/// folder goes, when this process does, however that happens.
class PrivateServer {
 public:
  /// Starts it, without waiting.
  PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;
  ~PrivateServer();

  /// Waits until the server listens, and returns its address. Throws Error.
  std::string wait_until_ready();
  /// Tells it to end, without waiting.
  void dismiss();

 private:
  std::string address_;
  pid_t process_ = -1;
  int folder_ = -1;
  int channel_ = -1;  ///< The other end is the server's standard input and output.
};

}  // namespace splatlight::client
