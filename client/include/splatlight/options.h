// How a client reaches its server, and whom it keeps informed.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace splatlight::client {

struct Options {
  std::string address = "127.0.0.1:50051";  ///< HOST:PORT or unix:PATH.
  bool tls = false;                         ///< Implied by any of the next three.
  std::filesystem::path tls_ca{};           ///< PEM. Default: the system's authorities.
  std::filesystem::path tls_cert{};         ///< The client's certificate.
  std::filesystem::path tls_key{};
  std::string token{};  ///< Off loopback it needs TLS.
  /// How long to wait for a server that was reached once and is now away or busy.
  double retry_seconds = 60;
  /// Joins the routing header, so that a proxy spreads the shards of one scene over its replicas.
  std::optional<unsigned> shard{};
  /// Cancels the call in progress, on the server too, which then throws Cancelled.
  std::stop_token stop{};
  std::function<void(const std::string& stage, float fraction)> on_progress = [](auto&, auto) {};
  std::function<void(const std::string& warning)> on_warning = [](auto&) {};
};

}  // namespace splatlight::client
