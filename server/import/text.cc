#include "server/import/text.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

namespace splatlight::importer {

std::string printable(std::string_view text) {
  using nlohmann::json;
  std::string line(text.substr(0, 1000));
  std::ranges::replace_if(line, absl::ascii_iscntrl, ' ');
  absl::StripTrailingAsciiWhitespace(&line);
  if (std::ranges::all_of(line, absl::ascii_isascii)) return line;
  return json::parse(json(line).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string extension_of(std::string_view name) {
  return absl::AsciiStrToLower(std::filesystem::path(name).extension().string());
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace splatlight::importer
