// The RPCs. Each hands its request to a function of server/jobs.
#pragma once

#include <memory>

#include "server/jobs/splat_sets.h"
#include "server/options.h"
#include "server/rpc/dispatcher.h"

namespace grpc {
class Service;
}

namespace splatlight::server {

/// What the handlers work with. It outlives the service, and each part is thread-safe.
struct ServiceParts {
  const Options& options;
  Dispatcher& dispatcher;
  RayCounts& rays;
  std::function<v1::GetStatusResponse()> status;
};

std::unique_ptr<grpc::Service> make_service(ServiceParts parts);

}  // namespace splatlight::server
