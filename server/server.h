// The parts of the server, put together.
#pragma once

#include <optional>

#include "core/base/stopwatch.h"
#include "server/rpc/listener.h"
#include "server/rpc/service.h"

namespace splatlight::server {

/// Serves from when it is made, and cancels what remains when it ends. Thread-safe.
class Server {
 public:
  /// Throws BadInput if a file or an address cannot be used.
  explicit Server(Options options);
  ~Server();

  [[nodiscard]] const std::string& address() const { return listener_.address(); }
  /// Turns health to not-serving and refuses new work.
  void drain();
  [[nodiscard]] bool idle() const { return scheduler_.running() == 0; }

 private:
  [[nodiscard]] v1::GetStatusResponse status() const;

  const Options options_;
  const Stopwatch uptime_;
  RayCounts rays_;
  Cache cache_;
  Scheduler scheduler_;
  Metrics metrics_;
  Dispatcher dispatcher_;
  std::unique_ptr<grpc::Service> service_;
  Listener listener_;
  std::optional<Listener> health_listener_;
};

}  // namespace splatlight::server
