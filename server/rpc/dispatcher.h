// What every call goes through: its token, a thread, a lease, a status, a line in the log.
#pragma once

#include <grpcpp/support/status.h>

#include <atomic>

#include "server/rpc/tokens.h"
#include "server/sharing/lease.h"
#include "server/sharing/scheduler.h"
#include "server/telemetry/metrics.h"

namespace grpc {
class CallbackServerContext;
}

namespace splatlight::server {

struct Call {
  grpc::CallbackServerContext* context;
  const char* method;
  std::string job{};  ///< For the log.
};

using Handler = std::function<void(const Caller&, Lease&)>;
using Finish = std::function<void(const grpc::Status&)>;

/// Thread-safe.
class Dispatcher {
 public:
  Dispatcher(Tokens tokens, Cache& cache, Scheduler& scheduler, Metrics& metrics);

  /// Runs `handler` on a thread of its own, unless the call is refused. Calls `finish` once, last.
  void start(const Call& call, Control control, Handler handler, const Finish& finish);
  /// For a handler that never waits: runs it at once, however loaded the server is.
  grpc::Status run_now(const Call& call, const Handler& handler);
  /// Throws ShuttingDown once new calls are refused.
  void check_open() const { scheduler_.check_open(); }

 private:
  struct Record;

  std::shared_ptr<Record> admit(const Call& call);
  grpc::Status conclude(const Record& record);

  const Tokens tokens_;
  Cache& cache_;
  Scheduler& scheduler_;
  Metrics& metrics_;
  std::atomic<uint64_t> next_id_;
};

}  // namespace splatlight::server
