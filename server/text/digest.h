#pragma once

#include <string>
#include <string_view>

namespace splatlight::server {

/// SHA-256, as 64 lower-case hex digits.
std::string sha256(std::string_view bytes);

}  // namespace splatlight::server
