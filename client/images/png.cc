#include <png.h>
#include <zlib.h>

#include <memory>
#include <stdexcept>

#include "client/images/codecs.h"

namespace splatlight::client {

std::string encode_png(const Raster& raster) {
  const auto fail = [](png_structp, const char* message) { throw std::runtime_error(message); };
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
  png_infop info = png_create_info_struct(png);
  const std::shared_ptr<void> guard(nullptr, [&](void*) { png_destroy_write_struct(&png, &info); });

  std::string file;
  const auto append = [](png_structp to, png_bytep bytes, size_t size) {
    static_cast<std::string*>(png_get_io_ptr(to))->append(reinterpret_cast<char*>(bytes), size);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, raster.width, raster.height, 8,
               raster.channels == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_ABSOLUTE);
  // Together, several times as fast as libpng's defaults.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
  png_set_compression_strategy(png, Z_RLE);

  png_write_info(png, info);
  for (size_t y = 0; y < raster.height; ++y) png_write_row(png, raster.row(y));
  png_write_end(png, info);
  return file;
}

}  // namespace splatlight::client
