// From image files to pixels.
#pragma once

#include <atomic>
#include <glm/gtc/type_precision.hpp>

#include "core/math/vector.h"
#include "importer/files.h"
#include "importer/images/raster.h"

namespace splatlight::importer {

using Texels = Raster<glm::u8vec4>;

inline constexpr std::string_view kHowToConvertKtx =
    "convert a glTF file with `gltf-transform ktxdecompress IN.glb OUT.glb`, or one image with "
    "`ktx extract`";

/// Counts pixels against the limit before it decodes them. Safe to call from several threads.
class Decoder {
 public:
  explicit Decoder(uint64_t pixel_limit) : pixel_limit_(pixel_limit) {}

  /// These throw BadInput for a file that is damaged or was not sent.
  Texels texture(const File& file);
  Raster<Rgb> environment(const File& file);

 private:
  void admit(const File& file, uint64_t width, uint64_t height);

  uint64_t pixel_limit_;
  std::atomic<uint64_t> pixels_ = 0;
};

}  // namespace splatlight::importer
