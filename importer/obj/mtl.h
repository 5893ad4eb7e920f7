// OBJ's material libraries.
#pragma once

#include <map>
#include <string_view>

#include "importer/phong/material.h"

namespace splatlight::importer::obj {

/// Views the libraries' bytes.
class MaterialLibrary {
 public:
  /// A later definition of a name replaces an earlier one.
  void add(const File& library);
  /// Nothing if it is not defined. Throws BadInput.
  [[nodiscard]] std::optional<PhongMaterial> read(std::string_view name, Output& output) const;

 private:
  struct Definition {
    File library;
    std::string_view text;
  };

  std::map<std::string_view, Definition> definitions_;
  std::map<std::string_view, std::string_view> names_without_comments_;
};

/// A line of numbers, without its comment.
std::string_view numbers_of(std::string_view line);
/// A line that ends in a file's name, without its comment. The name itself may hold a '#'.
std::string_view file_names_of(std::string_view line);

}  // namespace splatlight::importer::obj
