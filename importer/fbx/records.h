// An FBX file, binary or text, as a tree of records. Arrays are skipped: Assimp reads those.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace splatlight::importer::fbx {

struct Value {
  std::string_view text{};
  double number = 0;
  int64_t id = 0;  ///< A whole number with all its digits.
};

/// Views the file. What it lacks is empty, or 0.
struct Record {
  std::string_view name{};
  std::vector<Value> values{};
  std::vector<Record> children{};

  [[nodiscard]] Value value(size_t i) const { return i < values.size() ? values[i] : Value(); }
  [[nodiscard]] const Record& child(std::string_view wanted) const;
};

/// Such as 7400; 0 if the file does not say.
int version_of(std::string_view file);

/// Throws BadInput.
Record read_records(std::string_view file);

}  // namespace splatlight::importer::fbx
