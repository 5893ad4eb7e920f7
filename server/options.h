// What the command line and the environment set.
#pragma once

#include <chrono>
#include <string>
#include <variant>

#include "server/requests/limits.h"
#include "server/telemetry/log.h"

namespace splatlight::server {

/// Paths of PEM files. Without a certificate there is no TLS.
struct TlsFiles {
  std::string certificate{};
  std::string key{};
  std::string client_ca{};  ///< If given, clients must show a certificate that it signed.
};

struct Options {
  std::string listen = "127.0.0.1:50051";
  std::string health_listen;
  std::string metrics_listen;
  TlsFiles tls;
  std::string tokens_file;
  bool trusted_network = false;

  size_t memory_limit = 0;
  int threads = 0;
  size_t max_requests = 256;
  Limits limits;

  std::chrono::seconds stall_time{60};
  std::chrono::seconds grace_time{25};
  bool exit_with_stdin = false;
  bool check_health = false;
  LogLevel log_level = LogLevel::kInfo;
};

/// The options, or else the exit status after printing help, the version, or what is wrong.
std::variant<Options, int> parse_options(int argc, const char* const* argv);

}  // namespace splatlight::server
