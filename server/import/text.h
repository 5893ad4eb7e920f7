// Names and messages that come out of files.
#pragma once

#include <fmt/core.h>

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "server/errors.h"

namespace splatlight::importer {

/// `text` as one line of valid UTF-8, cut to a length that suits a message.
std::string printable(std::string_view text);

/// In lower case, with its dot.
std::string extension_of(std::string_view name);

std::string_view without_byte_order_mark(std::string_view text);
std::string_view without_quotes(std::string_view text);
std::string_view trimmed(std::string_view text);

/// These cut the next line or word off `text`, and skip blanks. They return "" at its end.
std::string_view take_line(std::string_view& text);
std::string_view take_word(std::string_view& text);

template <class Number>
std::optional<Number> to_number(std::string_view word) {
  Number number{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || end != word.end()) return std::nullopt;
  return number;
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw server::BadInput(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace splatlight::importer
