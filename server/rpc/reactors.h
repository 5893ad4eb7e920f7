// From gRPC's callbacks to handlers that may block. Each reactor deletes itself when its call ends.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include <chrono>
#include <thread>

#include "server/jobs/replies.h"
#include "server/rpc/dispatcher.h"
#include "server/sharing/outbox.h"

namespace splatlight::server {

/// Turns a cancelled call, a passed deadline or a lost connection into a stop request.
template <class Base>
class Reactor : public Base {
 public:
  void start(Dispatcher& dispatcher, const Call& call, Handler handler,
             decltype(Control::on_progress) on_progress = {}) {
    dispatcher.start(call, {stop_.get_token(), std::move(on_progress)}, std::move(handler),
                     [this](const grpc::Status& status) { this->Finish(status); });
  }

 private:
  void OnCancel() override { stop_.request_stop(); }
  void OnDone() override { delete this; }

  std::stop_source stop_;
};

using UnaryReactor = Reactor<grpc::ServerUnaryReactor>;

/// Lets one thread wait for a stream's read or write, and cancels a call that stalls. Thread-safe.
class Transfer {
 public:
  Transfer(grpc::CallbackServerContext* context, std::chrono::seconds patience)
      : context_(context), patience_(patience) {}

  /// Says whether the transfer succeeded.
  bool await() {
    std::unique_lock lock(mutex_);
    const auto ended = [&] { return result_.has_value(); };
    if (!done_.wait_for(lock, patience_, ended)) {
      lock.unlock();
      context_->TryCancel();
      lock.lock();
      done_.wait(lock, ended);
    }
    return *std::exchange(result_, std::nullopt);
  }

  void end(bool ok) {
    const std::scoped_lock lock(mutex_);
    result_ = ok;
    done_.notify_one();
  }

 private:
  grpc::CallbackServerContext* context_;
  std::chrono::seconds patience_;
  std::mutex mutex_;
  std::condition_variable done_;
  std::optional<bool> result_;
};

/// `read` belongs to the handler's thread.
template <class Request>
class ReadReactor final : public Reactor<grpc::ServerReadReactor<Request>> {
 public:
  ReadReactor(grpc::CallbackServerContext* context, std::chrono::seconds patience)
      : transfer_(context, patience) {}

  bool read(Request& request) {
    this->StartRead(&request);
    return transfer_.await();
  }

 private:
  void OnReadDone(bool ok) override { transfer_.end(ok); }

  Transfer transfer_;
};

/// A thread of its own writes what the handler queues, so no render thread meets the network.
/// Thread-safe.
template <class Response>
class WriteReactor final : public Reactor<grpc::ServerWriteReactor<Response>>,
                           public Replies<Response> {
 public:
  WriteReactor(grpc::CallbackServerContext* context, std::chrono::seconds patience)
      : transfer_(context, patience) {}

  void start_streaming(Dispatcher& dispatcher, const Call& call, Handler handler) {
    const auto stream = [this, handler = std::move(handler)](const Caller& caller, Lease& lease) {
      const std::jthread writer([this](const std::stop_token& handler_ended) {
        const std::stop_callback close(handler_ended, [this] { outbox_.close(); });
        write_all();
      });
      handler(caller, lease);
    };
    this->start(dispatcher, call, stream, std::bind_front(&WriteReactor::report, this));
  }

  void send(Response message) override {
    const size_t bytes = message.ByteSizeLong();
    outbox_.push(std::move(message), bytes + kMessageOverhead);
  }
  void offer(Response message) override {
    const size_t bytes = message.ByteSizeLong();
    outbox_.offer(std::move(message), bytes + kMessageOverhead);
  }

 private:
  static constexpr size_t kMessageOverhead = 256;

  void write_all() {
    while (const std::optional<Response> message = outbox_.pop()) {
      this->StartWrite(&*message);
      if (!transfer_.await()) break;
    }
    outbox_.close();
  }

  void OnWriteDone(bool ok) override { transfer_.end(ok); }

  Transfer transfer_;
  Outbox<Response> outbox_{kOutboxBytes<Response>};
};

}  // namespace splatlight::server
