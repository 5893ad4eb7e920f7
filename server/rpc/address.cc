#include "server/rpc/address.h"

#include <arpa/inet.h>

#include <charconv>
#include <cstdint>

namespace splatlight::server {

bool is_address(const std::string& text) {
  const size_t colon = text.rfind(':');
  if (colon == 0 || colon == text.npos || colon + 1 == text.size()) return false;
  uint16_t port = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(&text[colon + 1], last, port);
  return text.starts_with("unix:") || (error == std::errc{} && end == last);
}

bool is_local(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  in_addr number{};
  return address.starts_with("unix:") || host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &number) == 1 &&
          ntohl(number.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

}  // namespace splatlight::server
