// Sockets, TLS, keepalive, health and reflection.
#pragma once

#include <memory>
#include <string>

#include "server/options.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace splatlight::server {

/// One address that answers gRPC health checks, reflection, and a service. Thread-safe.
class Listener {
 public:
  /// `service` may be null. Throws BadInput if the address or a TLS file cannot be used.
  Listener(const std::string& address, const TlsFiles& tls, grpc::Service* service);
  /// Lets the last replies leave, and cancels the calls that remain.
  ~Listener();

  /// As given, with the port that was picked for port 0.
  [[nodiscard]] const std::string& address() const { return address_; }
  void report_not_serving();

 private:
  std::string address_;
  std::unique_ptr<grpc::Server> server_;
};

/// Whether the plain-text health service at this address says that it is serving.
bool is_serving(const std::string& address);

}  // namespace splatlight::server
