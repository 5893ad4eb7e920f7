// A parsed glTF file and the bytes of its buffer views.
#pragma once

#include <tiny_gltf.h>

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "importer/output.h"
#include "importer/text.h"

namespace splatlight::importer::gltf {

/// tinygltf checks few indices and no sizes, so every use of the model does.
struct Document {
  /// Without buffers and images, which tinygltf would copy, and look for on the disk.
  tinygltf::Model model;

  struct Source {
    std::string name;
    std::string uri;
    int view = -1;
    std::string_view bytes{};  ///< Of that view, once loaded.
  };
  std::vector<Source> images;
  std::vector<File> buffers;
  /// Stands in for the view of accessors that have none, which tinygltf would refuse.
  int no_view = -1;

  struct View {
    std::string_view bytes;
    size_t stride = 0;
  };
  std::vector<View> views;
  /// What was decoded, and so is in no file.
  std::deque<std::string> decoded;

  /// The contents of a data URI, or else the file that `find` gives for the name.
  File resolve(const std::string& uri, Files& files, File (Files::*find)(std::string_view));
};

/// Leaves `views` empty, since `buffers` may be missing.
Document parse(std::string_view file, Files& files, Output& output);

/// Fills `views`, and undoes meshopt's compression.
void load_views(Document& document);

/// Gives a primitive's accessors the data that Draco holds for them, if it does.
void decode_draco(Document& document, const tinygltf::Primitive& primitive);

/// The entry that an index from the file refers to.
auto& at(auto& list, int index, std::string_view what) {
  if (index < 0 || static_cast<size_t>(index) >= list.size()) {
    fail("{} {} does not exist: there are {}", what, index, list.size());
  }
  return list[index];
}

}  // namespace splatlight::importer::gltf
