// Calls through the generated stub alone: no retries, no resuming.
#pragma once

#include <grpcpp/client_context.h>
#include <grpcpp/security/credentials.h>

#include <optional>

#include "splatlight/v1/service.grpc.pb.h"
#include "tests/server/harness/scenes.h"

namespace splatlight::harness {

template <class T>
struct Reply {
  grpc::Status status;
  T value{};

  [[nodiscard]] grpc::StatusCode code() const { return status.error_code(); }
  /// Throws if the call failed.
  const T* operator->() const {
    if (!status.ok()) throw std::runtime_error("the call failed: " + status.error_message());
    return &value;
  }
};

/// The error's detail, if it is of this type.
template <class Detail>
std::optional<Detail> detail_of(const grpc::Status& status) {
  v1::ErrorDetails error;
  Detail detail;
  if (!error.ParseFromString(status.error_details()) || error.details().empty() ||
      !error.details(0).UnpackTo(&detail)) {
    return std::nullopt;
  }
  return detail;
}

/// All that a render stream brought.
struct Frame {
  v1::RenderResponse::Start start;
  v1::RenderResponse::Summary summary;
  std::vector<v1::Progress> progress;
  std::vector<v1::Tile> previews;
  std::vector<v1::Tile> tiles;  ///< The final ones.

  void add(const v1::RenderResponse& message);
  /// The red of each pixel of the region, row by row. Throws unless tiles cover it exactly once.
  [[nodiscard]] std::vector<float> red() const;
  [[nodiscard]] std::string digest() const;
};

/// A stream that is cancelled when it goes. Belongs to one thread.
template <class Stream>
struct OpenCall {
  std::unique_ptr<grpc::ClientContext> context;
  std::unique_ptr<Stream> stream{};

  ~OpenCall() { context->TryCancel(); }
};
using OpenRender = OpenCall<grpc::ClientReader<v1::RenderResponse>>;
using OpenBatch = OpenCall<grpc::ClientReader<v1::RenderBatchResponse>>;
using OpenUpload = OpenCall<grpc::ClientWriter<v1::UploadFileRequest>>;

Reply<Frame> read_frame(OpenRender& call);
grpc::Status finish(OpenUpload& call);

/// Has a connection of its own. Thread-safe.
class RawClient {
 public:
  using Stub = v1::RenderService::Stub;

  explicit RawClient(const std::string& address, std::string token = {},
                     const std::shared_ptr<grpc::ChannelCredentials>& credentials =
                         grpc::InsecureChannelCredentials());

  template <class Request, class Response>
  Reply<Response> call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                    Response*),
                       const Request& request = {}) const {
    Reply<Response> reply;
    reply.status = (*stub_.*method)(context().get(), request, &reply.value);
    return reply;
  }

  /// Sends `bytes` as the part of a file of `size` that starts at `offset`, and stays open.
  [[nodiscard]] OpenUpload start_upload(const std::string& digest, size_t size,
                                        std::string_view bytes, size_t offset = 0) const;
  grpc::Status upload(const std::string& bytes) const;
  /// How much of the file the server holds. None if it is whole.
  [[nodiscard]] std::optional<size_t> received(const std::string& digest) const;

  Reply<v1::CreateJobResponse> create(const v1::CreateJobRequest& request) const;
  /// Uploads the scene and makes a job of it. Returns its id, or throws.
  std::string submit(const v1::Scene& scene) const;
  Reply<v1::SimplifyResponse::Result> simplify(const std::string& job) const;
  [[nodiscard]] OpenRender start_render(const v1::RenderRequest& request,
                                        std::chrono::milliseconds deadline = kPatience) const;
  Reply<Frame> render(const v1::RenderRequest& request) const;
  [[nodiscard]] OpenBatch start_batch(const v1::RenderBatchRequest& request) const;
  Reply<std::string> export_file(const std::string& job, v1::ExportFormat format) const;

  [[nodiscard]] Reply<v1::GetJobResponse> get(const std::string& job) const;
  grpc::Status remove(const std::string& job) const;
  [[nodiscard]] Reply<v1::GetStatusResponse> status() const { return call(&Stub::GetStatus); }

 private:
  static constexpr std::chrono::minutes kPatience{9};

  [[nodiscard]] std::unique_ptr<grpc::ClientContext> context(
      std::chrono::milliseconds deadline = kPatience) const;

  std::string token_;
  std::unique_ptr<Stub> stub_;
};

}  // namespace splatlight::harness
