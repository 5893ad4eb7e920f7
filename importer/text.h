// Taking text files apart, and refusing them.
#pragma once

#include <fmt/core.h>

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

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw BadInput(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace splatlight::importer
