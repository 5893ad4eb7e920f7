#include "client/library/loopback.h"

#include <arpa/inet.h>

#include <cstdint>
#include <string>

#include "client/text/text.h"

namespace splatlight::client {

bool is_loopback(std::string_view address) {
  if (address.starts_with("unix:")) return true;
  const size_t colon = address.rfind(':');
  if (colon == address.npos || !parse_number<uint16_t>(address.substr(colon + 1))) return false;
  const std::string host(address.substr(0, colon));
  in_addr ip{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET);
}

}  // namespace splatlight::client
