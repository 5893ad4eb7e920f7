// From the names in a scene to files on disk. Those names are not trusted.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace splatlight::client {

/// Finds only buffers, material files and images, and only under the scene's folder or the asset
/// root once symbolic links are followed.
class AssetFinder {
 public:
  struct Result {
    std::filesystem::path path{};  ///< Empty if there is none.
    /// Why there is none; or, beside a path, that it is not where the scene says.
    std::string remark{};
  };

  /// Both are canonical. `asset_root` may be empty.
  AssetFinder(std::filesystem::path folder, const std::filesystem::path& asset_root);

  Result find(const std::string& name);

 private:
  [[nodiscard]] bool may_send(const std::filesystem::path& path) const;
  /// The files of this name whose folders agree best with the name's, nearest the top.
  std::vector<std::filesystem::path> best_namesakes(const std::filesystem::path& name);
  void list_files();

  std::vector<std::filesystem::path> roots_;  ///< The scene's folder first.
  std::optional<std::multimap<std::string, std::filesystem::path>> by_folded_name_;
};

}  // namespace splatlight::client
