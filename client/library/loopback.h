#pragma once

#include <string_view>

namespace splatlight::client {

/// Whether traffic to this gRPC address surely stays on this machine.
bool is_loopback(std::string_view address);

}  // namespace splatlight::client
