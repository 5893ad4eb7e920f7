// People's text: files in any Unicode encoding, names in any case, lists and numbers.
#pragma once

#include <charconv>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace splatlight::client {

inline constexpr size_t kMostTextBytes = 16 << 20;

/// Opens a file for reading bytes, or throws an Error that says why not.
std::ifstream open_file(const std::filesystem::path& path);

/// A file's text as UTF-8, without a byte-order mark. Throws Error.
std::string read_text(const std::filesystem::path& path);
std::string decode_text(std::string_view bytes);

/// Equal for names that differ only in letter case or Unicode composition.
std::string fold_case(std::string_view text);

/// One line of valid UTF-8 that cannot steer a terminal.
std::string printable(std::string_view text);

std::string_view trim(std::string_view text);

/// The trimmed parts between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Nothing unless all of `text` is one finite number that fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(double(number))) {
    return std::nullopt;
  }
  return number;
}

}  // namespace splatlight::client
