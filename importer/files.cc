#include "importer/files.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "importer/text.h"

namespace splatlight::importer {
namespace {

std::string normalised(std::string_view name) {
  if (name.starts_with("file://")) name.remove_prefix(7);
  std::string path = printable(name);
  std::ranges::replace(path, '\\', '/');
  return std::filesystem::path(path).lexically_normal();
}

}  // namespace

void Files::add(std::string_view name, std::string_view bytes) {
  sent_.emplace(normalised(name), bytes);
}

File Files::essential(std::string_view name) { return find(name, true); }

File Files::dispensable(std::string_view name) { return find(name, !allow_missing_textures_); }

File Files::find(std::string_view name, bool needed) {
  File file{normalised(name)};
  if (const auto found = sent_.find(file.name); found != sent_.end()) {
    file.bytes = found->second;
  } else if (needed) {
    missing_.insert(file.name);
  }
  return file;
}

void Files::check_complete() const {
  if (missing_.empty()) return;
  const std::vector<std::string> names(missing_.begin(), missing_.end());
  throw MissingAssets("missing files: " + absl::StrJoin(names, ", "), names);
}

}  // namespace splatlight::importer
