// The header of a Radiance (.hdr) file, most of which image libraries ignore.
#pragma once

#include <string>
#include <string_view>

#include "core/math/vector.h"
#include "importer/images/primaries.h"
#include "importer/images/raster.h"

namespace splatlight::importer {

class RadianceFile {
 public:
  static bool is_one(std::string_view file) { return file.starts_with("#?"); }

  /// Views the file. Throws BadInput.
  explicit RadianceFile(std::string_view file);

  /// The same pixels, under a header that says nothing of them.
  [[nodiscard]] std::string plain() const;
  /// Turns those upright, and gives them the radiance that they had before any exposure.
  [[nodiscard]] Raster<Rgb> interpret(Raster<Rgb> stored) const;

 private:
  struct Axis {
    std::string_view name;  ///< Such as "-Y".
    std::string_view size;
  };

  Axis outer_, inner_;
  Rgb exposure_{1};
  Primaries primaries_ = kSrgb;
  std::string_view pixels_;
};

}  // namespace splatlight::importer
