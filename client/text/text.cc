#include "client/text/text.h"

#include <fmt/core.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <cstring>
#include <fstream>

#include "splatlight/error.h"

namespace splatlight::client {
namespace {

icu::UnicodeString from_utf8(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), int32_t(text.size())});
}

std::string to_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

}  // namespace

std::ifstream open_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const int cause = file ? EISDIR : errno;
  if (!file || is_directory(path)) {
    throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(cause)));
  }
  return file;
}

std::string read_text(const std::filesystem::path& path) {
  std::ifstream file = open_file(path);
  std::string bytes;
  for (std::array<char, 1 << 16> chunk{}; file.read(chunk.data(), chunk.size()).gcount() > 0;) {
    bytes.append(chunk.data(), size_t(file.gcount()));
    if (bytes.size() > kMostTextBytes) {
      throw Error(fmt::format("{} is larger than {} MiB", path.string(), kMostTextBytes >> 20));
    }
  }
  return decode_text(bytes);
}

std::string decode_text(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark = 0;
  const auto size = int32_t(bytes.size());
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  return to_utf8({bytes.data() + mark, size - mark, marked != nullptr ? marked : "UTF-8"});
}

std::string fold_case(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  return to_utf8(
      icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(from_utf8(text), status));
}

std::string printable(std::string_view text) {
  icu::UnicodeString line = from_utf8(text);
  for (int32_t i = 0; i < line.length(); ++i) {
    if (u_isISOControl(line[i])) line.setCharAt(i, u' ');
  }
  return to_utf8(line);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    parts.push_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

}  // namespace splatlight::client
