#include "importer/text.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace splatlight::importer {
namespace {

constexpr auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string_view without_quotes(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.ends_with('"')) text.remove_suffix(1);
  return text;
}

std::string_view take_line(std::string_view& text) {
  const char* start = std::ranges::find_if_not(text, is_blank);
  const char* end = std::find_if(start, text.end(), [](char c) { return c == '\n' || c == '\r'; });
  // Exactly one line break, since a PLY file's binary data follows it.
  const std::string_view rest(end, text.end());
  text = rest.substr(rest.starts_with("\r\n") ? 2 : std::min<size_t>(rest.size(), 1));
  return trim({start, end});
}

std::string_view take_word(std::string_view& text) {
  const char* start = std::ranges::find_if_not(text, is_blank);
  const char* end = std::find_if(start, text.end(), is_blank);
  text = {std::find_if_not(end, text.end(), is_blank), text.end()};
  return {start, end};
}

std::string take_keyword(std::string_view& text) {
  std::string word(take_word(text));
  for (char& letter : word) letter = absl::ascii_tolower(letter);
  return word;
}

std::string_view as_text(std::string_view name, std::string_view bytes) {
  if (bytes.substr(0, 16).find('\0') != std::string_view::npos) {
    fail("{} is binary or UTF-16: save it as UTF-8 text", name);
  }
  return without_byte_order_mark(bytes);
}

double parse_real(std::string_view word) {
  if (const auto number = parse_number<double>(word)) return *number;
  if (word.empty()) fail("a number is missing");
  std::string text = absl::AsciiStrToLower(std::string(word));
  if (text.ends_with(',')) text.pop_back();
  std::ranges::replace(text, ',', '.');
  if (const auto number = parse_number<double>(text)) return *number;
  text.erase(0, text.find_first_not_of("+-"));
  if (text.starts_with("nan") || text.starts_with("inf") || text.starts_with("1.#")) return NAN;
  fail("'{}' is not a number", printable(word, 40));
}

void naming_lines(std::string_view prefix, std::string_view text, const std::string_view& place,
                  const std::function<void()>& read) {
  try {
    read();
  } catch (const BadInput& error) {
    const char line_end = text.find('\n') != text.npos ? '\n' : '\r';
    fail("{}line {}: {}", prefix, 1 + std::count(text.data(), place.data(), line_end),
         error.what());
  }
}

}  // namespace splatlight::importer
