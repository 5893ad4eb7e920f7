// Figures for Prometheus.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace splatlight::v1 {
class GetStatusResponse;
}

namespace splatlight::server {

/// Thread-safe.
class Metrics {
 public:
  using StatusSource = std::function<v1::GetStatusResponse()>;

  /// Serves /metrics on `address` unless that is empty. Each scrape calls `status`.
  Metrics(const std::string& address, StatusSource status);
  ~Metrics();

  void count_request(const std::string& method, const std::string& code, double seconds);
  /// The port that is served, or 0.
  [[nodiscard]] int port() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace splatlight::server
