#pragma once

#include <string>

namespace splatlight::server {

/// Who sent a request. On a server without tokens, everyone is this default.
struct Caller {
  std::string name = "anonymous";  ///< Tells nothing of the token, so it may be logged.
  bool admin = true;
};

}  // namespace splatlight::server
