// Taking binary files apart.
#pragma once

#include <cstring>
#include <string_view>

#include "importer/text.h"

namespace splatlight::importer {

/// Little-endian, as the machine is. Throws BadInput.
template <class Number>
Number number_at(std::string_view bytes, size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Number))
    fail("the file is truncated");
  Number number;
  std::memcpy(&number, bytes.data() + offset, sizeof(Number));
  return number;
}

}  // namespace splatlight::importer
