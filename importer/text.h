// Taking text files apart, and refusing them.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>
#include <string_view>

#include "common/errors.h"
#include "common/text.h"

namespace splatlight::importer {

std::string_view without_byte_order_mark(std::string_view text);
std::string_view without_quotes(std::string_view text);

/// These cut the next line or word off `text`, and skip blanks. They return "" at its end.
std::string_view take_line(std::string_view& text);
std::string_view take_word(std::string_view& text);

/// In lower case, for keywords.
std::string take_keyword(std::string_view& text);

/// Refuses a file that is not text in UTF-8 or a code page, and drops a byte order mark.
std::string_view as_text(std::string_view name, std::string_view bytes);

/// A number as exporters print it: maybe with a decimal comma, and NaN for their ways to spell one
/// that is not finite. Throws BadInput.
double parse_real(std::string_view word);

/// Runs `read`, and puts before its errors `prefix` and the line of `text` where `place` then is.
void naming_lines(std::string_view prefix, std::string_view text, const std::string_view& place,
                  const std::function<void()>& read);

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw BadInput(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace splatlight::importer
