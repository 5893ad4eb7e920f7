#include "server/text/text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace splatlight::server {
namespace {

using Json = nlohmann::json;

std::string dump(std::string_view text, Json::error_handler_t on_bad_byte) {
  return Json(text).dump(-1, ' ', false, on_bad_byte);
}

}  // namespace

std::string json_string(std::string_view text) {
  return dump(text, Json::error_handler_t::replace);
}

std::string printable(std::string_view text, size_t max_bytes) {
  constexpr std::string_view kEllipsis = "...";
  std::string line(text.substr(0, max_bytes + 1));
  if (line.size() > max_bytes) line.replace(max_bytes - kEllipsis.size(), line.npos, kEllipsis);
  std::ranges::replace_if(
      line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return Json::parse(dump(line, Json::error_handler_t::ignore)).get<std::string>();
}

}  // namespace splatlight::server
