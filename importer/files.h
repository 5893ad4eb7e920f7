// The files that were sent: the only ones that a scene can name.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace splatlight::importer {

struct File {
  std::string name;
  std::optional<std::string_view> bytes{};  ///< Absent if it was not sent.
};

/// Notes what a scene lacks, so that one error can name it all. Views the bytes, and owns none.
class Files {
 public:
  explicit Files(bool allow_missing_textures) : allow_missing_textures_(allow_missing_textures) {}

  void add(std::string_view name, std::string_view bytes);

  /// A file without which there is no scene.
  File essential(std::string_view name);
  /// A texture or material file, which the user may have chosen to do without.
  File dispensable(std::string_view name);
  /// Throws MissingAssets if any file that is needed was not found.
  void check_complete() const;

  [[nodiscard]] bool allow_missing_textures() const { return allow_missing_textures_; }

 private:
  File find(std::string_view name, bool needed);

  bool allow_missing_textures_;
  std::map<std::string, std::string_view> sent_;
  std::set<std::string> missing_;
};

}  // namespace splatlight::importer
