// A scene on the local disk, and what to make of it.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "splatlight/v1/service.pb.h"

namespace splatlight::client {

class Submission {
 public:
  /// Files that the scene names are sent only from under its folder, or under `asset_root`.
  explicit Submission(const std::filesystem::path& scene,
                      const std::filesystem::path& asset_root = {});

  /// Reads the file once, for its digest. Put the result into `request`.
  v1::File add_file(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const std::filesystem::path& asset_root() const { return asset_root_; }
  /// By digest.
  [[nodiscard]] const std::map<std::string, std::filesystem::path>& files() const { return files_; }

  /// The client fills in `scene`. The environment, the settings and the views are yours to set.
  v1::CreateJobRequest request;
  /// Goes on, with a warning, without textures that cannot be found.
  bool allow_missing_textures = false;

 private:
  std::filesystem::path folder_;
  std::filesystem::path asset_root_;
  std::map<std::string, std::filesystem::path> files_;
};

}  // namespace splatlight::client
