// Who may call.
#pragma once

#include <istream>
#include <map>
#include <string_view>

#include "server/requests/caller.h"

namespace splatlight::server {

/// Immutable, and so safe to share between threads.
class Tokens {
 public:
  /// Lets everyone in, as an admin.
  Tokens() = default;
  /// One token a line, then perhaps the word `admin`. Lines that start with # are comments. Throws
  /// BadInput, whose message shows no token.
  explicit Tokens(std::istream& file);

  /// `authorization` is the header's value, or empty. Throws Unauthenticated.
  [[nodiscard]] Caller identify(std::string_view authorization) const;

 private:
  /// By digest, so that the time a lookup takes tells nothing of a token.
  std::map<std::string, Caller> callers_;
};

}  // namespace splatlight::server
