// What Assimp leaves undone for OBJ files: finding their material libraries, and reading where
// those put their textures.
#pragma once

#include <assimp/scene.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "importer/output.h"

namespace splatlight::importer::assimp {

class ObjFile {
 public:
  /// Looks up the material libraries. Throws MissingAssets.
  ObjFile(std::string_view file, Files& files, Output& output);

  /// A scene with the file's materials and one triangle for each, which takes no time to read.
  [[nodiscard]] std::unique_ptr<aiScene> read_outline() const { return read(outline_); }
  [[nodiscard]] std::unique_ptr<aiScene> read_whole() const { return read(file_); }

 private:
  struct Definition {
    std::string folder;  ///< Of its library.
    std::string_view text;
  };

  void add_library(const File& library);
  [[nodiscard]] std::unique_ptr<aiScene> read(std::string_view text) const;

  std::string_view file_;
  std::string outline_;
  std::string libraries_;  ///< All in one.
  std::map<std::string_view, Definition> definitions_;
};

}  // namespace splatlight::importer::assimp
