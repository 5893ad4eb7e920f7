// Addresses to listen on.
#pragma once

#include <string>

namespace splatlight::server {

/// Whether it has the form HOST:PORT or unix:PATH.
bool is_address(const std::string& text);

/// Whether only this machine can reach it: a Unix socket, `localhost`, or a loopback number.
bool is_local(const std::string& address);

}  // namespace splatlight::server
