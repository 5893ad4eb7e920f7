// A PLY file as tables of numbers, whatever they mean.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace splatlight::importer::ply {

struct Type {
  size_t bytes = 0;
  bool is_whole = false;
  double (*read)(std::string_view bytes) = nullptr;
};

struct Property {
  std::string name;  ///< In lower case, as all names here.
  Type type;
  Type length_type;  ///< Of no bytes, unless it is a list.
};

struct Element {
  std::string name;
  uint64_t count = 0;
  std::vector<Property> properties{};

  /// The place of the first of these properties that it has; -1 if none.
  [[nodiscard]] int find(std::initializer_list<std::string_view> names) const;
};

/// The numbers of each property of one entry.
using Row = std::vector<std::vector<double>>;

/// Throws BadInput, also rather than make up what a truncated file lacks.
class Tables {
 public:
  explicit Tables(std::string_view file);

  /// Reads the rows of the next of `elements`.
  void read(const Element& element, const std::function<void(const Row&)>& take);

  std::vector<Element> elements;
  std::vector<std::string_view> texture_files;

 private:
  std::string_view rest_;
  std::string format_;
};

}  // namespace splatlight::importer::ply
