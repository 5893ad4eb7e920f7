#pragma once

#include <grpcpp/support/status.h>

#include <exception>
#include <string_view>

namespace splatlight::server {

/// The one place where exceptions become statuses. The result fits in gRPC's default trailer.
grpc::Status to_status(const std::exception_ptr& error);

/// Such as "NOT_FOUND".
std::string code_name(grpc::StatusCode code);

}  // namespace splatlight::server
