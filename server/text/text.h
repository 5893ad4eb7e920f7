// Text from outside, made safe to pass on.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace splatlight::server {

/// A JSON string, in quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Valid UTF-8 on one line, with no control characters, cut to at most `max_bytes`.
std::string printable(std::string_view text, size_t max_bytes = 200);

}  // namespace splatlight::server
