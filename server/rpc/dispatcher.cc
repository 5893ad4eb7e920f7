#include "server/rpc/dispatcher.h"

#include <fmt/core.h>
#include <grpcpp/server_context.h>

#include <random>

#include "common/text.h"
#include "core/base/stopwatch.h"
#include "server/rpc/status.h"
#include "server/telemetry/log.h"

namespace splatlight::server {

/// A call on its way. One thread at a time uses it.
struct Dispatcher::Record {
  Call call;
  std::string id;
  Stopwatch stopwatch{};
  Caller caller{"unknown", false};
  std::exception_ptr error{};

  /// Does nothing once a step has failed.
  template <class Step>
  void attempt(const Step& step) {
    try {
      if (!error) step();
    } catch (...) {
      error = std::current_exception();
    }
  }
};

Dispatcher::Dispatcher(Tokens tokens, Cache& cache, Scheduler& scheduler, Metrics& metrics)
    : tokens_(std::move(tokens)),
      cache_(cache),
      scheduler_(scheduler),
      metrics_(metrics),
      next_id_(uint64_t{std::random_device()()} << 32) {}

std::shared_ptr<Dispatcher::Record> Dispatcher::admit(const Call& call) {
  auto record = std::make_shared<Record>(Record{call, fmt::format("{:016x}", next_id_++)});
  call.context->AddTrailingMetadata("splatlight-request-id", record->id);
  const auto& headers = call.context->client_metadata();
  const auto header = headers.find("authorization");
  const grpc::string_ref authorization = header == headers.end() ? "" : header->second;
  record->attempt([&] {
    record->caller = tokens_.identify({authorization.data(), authorization.size()});
  });
  return record;
}

grpc::Status Dispatcher::conclude(const Record& record) {
  grpc::Status status = record.error ? to_status(record.error) : grpc::Status::OK;
  const double seconds = record.stopwatch.seconds();
  const std::string code = code_name(status.error_code());
  metrics_.count_request(record.call.method, code, seconds);
  log(status.error_code() == grpc::INTERNAL ? LogLevel::kError : LogLevel::kInfo, "request",
      {{"request", record.id},
       {"method", record.call.method},
       {"caller", record.caller.name},
       {"peer", record.call.context->peer()},
       {"job", printable(record.call.job)},
       {"code", code},
       {"error", status.error_message()},
       {"seconds", seconds}});
  return status;
}

void Dispatcher::start(const Call& call, Control control, Handler handler, const Finish& finish) {
  const auto record = admit(call);
  const auto work = [this, record, control = std::move(control), handler = std::move(handler)] {
    log(LogLevel::kDebug, "started", {{"request", record->id}, {"method", record->call.method}});
    record->attempt([&] {
      Lease lease(cache_, control);
      handler(record->caller, lease);
    });
  };
  const auto done = [this, record, finish] { finish(conclude(*record)); };
  bool started = false;
  record->attempt([&] {
    scheduler_.start(work, done);
    started = true;
  });
  if (!started) done();
}

grpc::Status Dispatcher::run_now(const Call& call, const Handler& handler) {
  const auto record = admit(call);
  record->attempt([&] {
    Lease lease(cache_, {});
    handler(record->caller, lease);
  });
  return conclude(*record);
}

}  // namespace splatlight::server
