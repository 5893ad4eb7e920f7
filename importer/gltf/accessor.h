// Typed arrays out of buffer views: interleaved, quantised, sparse, or all of these.
#pragma once

#include <cstdint>
#include <vector>

#include "importer/gltf/document.h"

namespace splatlight::importer::gltf {

/// An accessor whose every element is known to lie within its views.
class Accessor {
 public:
  /// Throws BadInput.
  Accessor(const Document& document, int index);

  [[nodiscard]] size_t size() const { return dense_.count; }
  [[nodiscard]] int width() const { return width_; }

  /// `Element` is a float, or a vector or matrix of them. Components that the accessor lacks are
  /// those of `fill`, and those that `Element` lacks are dropped.
  template <class Element>
  [[nodiscard]] std::vector<Element> read(Element fill = Element(0)) const {
    std::vector<Element> elements(size(), fill);
    constexpr size_t kFloatBytes = 4;
    read_into(reinterpret_cast<float*>(elements.data()), sizeof(Element) / kFloatBytes);
    return elements;
  }
  [[nodiscard]] std::vector<uint32_t> read_indices() const;

 private:
  struct Run {
    const char* first = nullptr;  ///< Null: all are zero.
    size_t count = 0;
    size_t stride = 0;
    int component_type = 0;
  };

  [[nodiscard]] Run locate(const Document::View& view, size_t offset, size_t count,
                           int component_type, int width) const;
  template <class Number>
  void read_into(Number* numbers, int width) const;

  int index_;
  int width_;
  bool normalized_;
  Run dense_, sparse_indices_, sparse_values_;
};

}  // namespace splatlight::importer::gltf
