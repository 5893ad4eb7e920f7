#include "tests/server/harness/raw_client.h"

#include <grpcpp/create_channel.h>

#include <cstring>

#include "common/digest.h"

namespace splatlight::harness {
namespace {

template <class Request>
Request about(const std::string& job) {
  Request request;
  request.set_job(job);
  return request;
}

std::shared_ptr<grpc::Channel> connect(
    const std::string& address, const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Keeps flow control's window small, so that the server notices a client that does not read.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  // gRPC 1.51 can lose `errno` while it connects, once in a process, and then reports a failure.
  const auto channel = grpc::CreateCustomChannel(address, credentials, arguments);
  auto state = channel->GetState(true);
  for (; state <= GRPC_CHANNEL_CONNECTING; state = channel->GetState(true)) {
    channel->WaitForStateChange(state, std::chrono::system_clock::now() + std::chrono::seconds(1));
  }
  if (state == GRPC_CHANNEL_READY) return channel;
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

}  // namespace

void Frame::add(const v1::RenderResponse& message) {
  if (message.has_start()) start = message.start();
  if (message.has_summary()) summary = message.summary();
  if (message.has_progress()) progress.push_back(message.progress());
  if (message.has_tile()) (message.tile().final() ? tiles : previews).push_back(message.tile());
}

std::vector<float> Frame::red() const {
  const v1::Rect& region = start.region();
  std::vector<float> plane(size_t{region.width()} * region.height());
  std::vector<int> covered(plane.size());
  for (const v1::Tile& tile : tiles) {
    const v1::Rect& rect = tile.rect();
    for (size_t i = 0; i < size_t{rect.width()} * rect.height(); ++i) {
      const size_t at = (rect.y() - region.y() + i / rect.width()) * region.width() +
                        (rect.x() - region.x() + i % rect.width());
      ++covered.at(at);
      std::memcpy(&plane[at], &tile.rgba().at(i * 4 * sizeof(float)), sizeof(float));
    }
  }
  if (covered != std::vector(plane.size(), 1)) throw std::runtime_error("tiles overlap or miss");
  return plane;
}

std::string Frame::digest() const {
  std::string bytes;
  for (const v1::Tile& tile : tiles) bytes += tile.SerializeAsString();
  return sha256(bytes);
}

Reply<Frame> read_frame(OpenRender& call) {
  Frame frame;
  for (v1::RenderResponse message; call.stream->Read(&message);) frame.add(message);
  return {call.stream->Finish(), std::move(frame)};
}

grpc::Status finish(OpenUpload& call) {
  call.stream->WritesDone();
  return call.stream->Finish();
}

RawClient::RawClient(const std::string& address, std::string token,
                     const std::shared_ptr<grpc::ChannelCredentials>& credentials)
    : token_(std::move(token)), stub_(v1::RenderService::NewStub(connect(address, credentials))) {}

std::unique_ptr<grpc::ClientContext> RawClient::context(std::chrono::milliseconds deadline) const {
  auto context = std::make_unique<grpc::ClientContext>();
  context->set_deadline(std::chrono::system_clock::now() + deadline);
  if (!token_.empty()) context->AddMetadata("authorization", "Bearer " + token_);
  return context;
}

OpenUpload RawClient::start_upload(const std::string& digest, size_t size, std::string_view bytes,
                                   size_t offset) const {
  constexpr size_t kChunkBytes = 1 << 20;
  thread_local v1::UploadFileResponse response;
  auto call_context = context();
  auto stream = stub_->UploadFile(call_context.get(), &response);
  v1::UploadFileRequest chunk;
  chunk.set_digest(digest);
  chunk.set_size(size);
  chunk.set_offset(offset);
  do {
    *chunk.mutable_data() = bytes.substr(0, kChunkBytes);
    bytes.remove_prefix(chunk.data().size());
  } while (stream->Write(chunk) && !bytes.empty());
  return {std::move(call_context), std::move(stream)};
}

grpc::Status RawClient::upload(const std::string& bytes) const {
  OpenUpload call = start_upload(sha256(bytes), bytes.size(), bytes);
  return finish(call);
}

std::optional<size_t> RawClient::received(const std::string& digest) const {
  v1::FindMissingFilesRequest request;
  request.add_digests(digest);
  const auto reply = call(&Stub::FindMissingFiles, request);
  if (reply->missing().empty()) return std::nullopt;
  return reply->missing(0).received();
}

Reply<v1::CreateJobResponse> RawClient::create(const v1::CreateJobRequest& request) const {
  return call(&Stub::CreateJob, request);
}

std::string RawClient::submit(const v1::Scene& scene) const {
  upload(scene.SerializeAsString());
  return create(job_request(scene))->job().id();
}

Reply<v1::SimplifyResponse::Result> RawClient::simplify(const std::string& job) const {
  const auto call_context = context();
  const auto stream = stub_->Simplify(call_context.get(), about<v1::SimplifyRequest>(job));
  v1::SimplifyResponse last;
  for (v1::SimplifyResponse message; stream->Read(&message);) last = message;
  return {stream->Finish(), last.result()};
}

OpenRender RawClient::start_render(const v1::RenderRequest& request,
                                   std::chrono::milliseconds deadline) const {
  auto call_context = context(deadline);
  auto stream = stub_->Render(call_context.get(), request);
  return {std::move(call_context), std::move(stream)};
}

Reply<Frame> RawClient::render(const v1::RenderRequest& request) const {
  OpenRender call = start_render(request);
  return read_frame(call);
}

OpenBatch RawClient::start_batch(const v1::RenderBatchRequest& request) const {
  auto call_context = context();
  auto stream = stub_->RenderBatch(call_context.get(), request);
  return {std::move(call_context), std::move(stream)};
}

Reply<std::string> RawClient::export_file(const std::string& job, v1::ExportFormat format) const {
  auto request = about<v1::ExportRequest>(job);
  request.set_format(format);
  const auto call_context = context();
  const auto stream = stub_->Export(call_context.get(), request);
  std::string file;
  for (v1::ExportResponse message; stream->Read(&message);) file += message.data();
  return {stream->Finish(), file};
}

Reply<v1::GetJobResponse> RawClient::get(const std::string& job) const {
  return call(&Stub::GetJob, about<v1::GetJobRequest>(job));
}

grpc::Status RawClient::remove(const std::string& job) const {
  return call(&Stub::DeleteJob, about<v1::DeleteJobRequest>(job)).status;
}

}  // namespace splatlight::harness
