// One server, reached through gRPC: credentials, headers, cancellation and patience.
#pragma once

#include <grpcpp/security/credentials.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "splatlight/error.h"
#include "splatlight/options.h"
#include "splatlight/v1/service.grpc.pb.h"

namespace splatlight::client {

using Stub = v1::RenderService::Stub;

struct RpcError : Error {
  explicit RpcError(grpc::Status failure)
      : Error(failure.error_message()), status(std::move(failure)) {}

  template <class Detail>
  [[nodiscard]] std::optional<Detail> detail() const {
    v1::ErrorDetails all;
    all.ParseFromString(status.error_details());
    for (const auto& any : all.details()) {
      if (Detail found; any.UnpackTo(&found)) return found;
    }
    return std::nullopt;
  }

  grpc::Status status;
};

class Connection {
 public:
  explicit Connection(Options options);

  [[nodiscard]] const Options& options() const { return options_; }

  /// Routes the following calls by a job's id or a scene's digest, which start alike.
  void route_by(std::string_view id);

  /// Repeats `attempt` while the server is away or busy, within `retry_seconds`.
  void persist(const std::function<void()>& attempt);

  /// The three kinds of call. Each is tried once, and throws RpcError or Cancelled.
  template <class Request, class Response>
  Response call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    Response response;
    run([&](grpc::ClientContext* context) {
      return (*stub_.*method)(context, request, &response);
    });
    return response;
  }

  template <class Request, class Response, class Receive>
  void stream(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(grpc::ClientContext*,
                                                                            const Request&),
              const Request& request, const Receive& receive) {
    run([&](grpc::ClientContext* context) {
      const auto reader = (*stub_.*method)(context, request);
      for (Response response; reader->Read(&response); heard_ = true) receive(response);
      return reader->Finish();
    });
  }

  /// `next` fills in a chunk, or returns false at the end of the file.
  void upload(const std::function<bool(v1::UploadFileRequest&)>& next);

 private:
  std::shared_ptr<grpc::Channel> open_channel();
  void run(const std::function<grpc::Status(grpc::ClientContext*)>& body);

  Options options_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::unique_ptr<Stub> stub_;
  std::string route_;
  bool heard_ = false;  ///< Whether the server has answered since the last failure.
};

}  // namespace splatlight::client
