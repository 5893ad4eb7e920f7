#include "server/rpc/listener.h"

#include <fmt/core.h>
#include <google/protobuf/wrappers.pb.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <fstream>
#include <sstream>

#include "server/errors.h"
#include "server/telemetry/log.h"

namespace splatlight::server {
namespace {

using namespace std::chrono_literals;

constexpr std::pair<const char*, int> kChannelArguments[] = {
    {GRPC_ARG_KEEPALIVE_TIME_MS, 20'000},
    {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000},
    {GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1},
    {GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0},
    {GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 4'000},
    // Otherwise a second server on the same port would quietly take half of the connections.
    {GRPC_ARG_ALLOW_REUSEPORT, 0},
};

std::string read_file(const std::string& path) {
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf())) throw BadInput("cannot read " + path);
  return text.str();
}

std::shared_ptr<grpc::ServerCredentials> credentials(const TlsFiles& tls) {
  if (tls.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs = {{read_file(tls.key), read_file(tls.certificate)}};
  if (!tls.client_ca.empty()) {
    options.pem_root_certs = read_file(tls.client_ca);
    options.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  return grpc::SslServerCredentials(options);
}

void log_from_grpc(gpr_log_func_args* line) {
  log(line->severity == GPR_LOG_SEVERITY_ERROR ? LogLevel::kWarning : LogLevel::kInfo, "grpc",
      {{"message", line->message}});
}

}  // namespace

Listener::Listener(const std::string& address, const TlsFiles& tls, grpc::Service* service) {
  gpr_set_log_function(log_from_grpc);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  grpc::ServerBuilder builder;
  for (const auto& [name, value] : kChannelArguments) builder.AddChannelArgument(name, value);
  int port = 0;
  builder.AddListeningPort(address, credentials(tls), &port);
  if (service != nullptr) builder.RegisterService(service);
  server_ = builder.BuildAndStart();
  if (!server_) {
    throw BadInput(fmt::format("cannot listen on {}: the address is taken or not this machine's{}",
                               address,
                               tls.key.empty() ? "" : ", or the TLS files do not go together"));
  }
  address_ = address.starts_with("unix:")
                 ? address
                 : fmt::format("{}:{}", address.substr(0, address.rfind(':')), port);
  if (service != nullptr) {
    server_->GetHealthCheckService()->SetServingStatus("splatlight.v1.RenderService", true);
  }
}

Listener::~Listener() { server_->Shutdown(std::chrono::system_clock::now() + 500ms); }

void Listener::report_not_serving() { server_->GetHealthCheckService()->Shutdown(); }

bool is_serving(const std::string& address) {
  // gRPC installs no stubs for its health service. On the wire, its request for the whole server
  // is an empty message, and its reply is one integer.
  using Integer = google::protobuf::Int32Value;
  constexpr int kServing = 1;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + 5s);
  Integer reply;
  const grpc::Status status = grpc::internal::BlockingUnaryCall(
      grpc::CreateChannel(address, grpc::InsecureChannelCredentials()).get(),
      {"/grpc.health.v1.Health/Check", grpc::internal::RpcMethod::NORMAL_RPC}, &context, Integer{},
      &reply);
  return status.ok() && reply.value() == kServing;
}

}  // namespace splatlight::server
