#include "importer/text.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace splatlight::importer {

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string_view without_quotes(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.ends_with('"')) text.remove_suffix(1);
  return text;
}

std::string_view take_line(std::string_view& text) {
  const char* start = std::ranges::find_if_not(text, absl::ascii_isspace);
  const char* end = std::find_if(start, text.end(), [](char c) { return c == '\n' || c == '\r'; });
  // Exactly one line break, since a PLY file's binary data follows it.
  const std::string_view rest(end, text.end());
  text = rest.substr(rest.starts_with("\r\n") ? 2 : std::min<size_t>(rest.size(), 1));
  return trim({start, end});
}

std::string_view take_word(std::string_view& text) {
  const char* start = std::ranges::find_if_not(text, absl::ascii_isspace);
  const char* end = std::find_if(start, text.end(), absl::ascii_isspace);
  text = {std::find_if_not(end, text.end(), absl::ascii_isspace), text.end()};
  return {start, end};
}

}  // namespace splatlight::importer
