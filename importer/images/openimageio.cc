#include "importer/images/openimageio.h"

#include <OpenImageIO/color.h>
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <atomic>
#include <span>

namespace splatlight::importer {
namespace {

/// Some of OpenImageIO's readers go on after a short read, and leave part of the picture blank.
struct WatchedBytes : OIIO::Filesystem::IOMemReader {
  using IOMemReader::IOMemReader;

  size_t pread(void* to, size_t wanted, int64_t offset) override {
    const size_t got = size_t(offset) < size() ? IOMemReader::pread(to, wanted, offset) : 0;
    if (got < wanted) ran_out = true;
    return got;
  }

  std::atomic<bool> ran_out = false;
};

/// Reads up to `Channels` channels, and spreads a grey one over red, green and blue.
template <class Value, int Channels>
bool read_pixels(OIIO::ImageInput& input, std::span<Value> values, Value opaque) {
  const int stored = std::min(input.spec().nchannels, Channels);
  if (!input.read_image(0, 0, 0, stored, OIIO::TypeDescFromC<Value>::value(), values.data(),
                        Channels * sizeof(Value))) {
    return false;
  }
  for (size_t i = 0; i < values.size(); i += Channels) {
    Value* pixel = &values[i];
    if (Channels == 4 && stored < 4) pixel[3] = stored == 2 ? pixel[1] : opaque;
    if (stored < 3) pixel[1] = pixel[2] = pixel[0];
  }
  return true;
}

bool read_image(OIIO::ImageInput& input, PixelFormat format, void* memory) {
  const size_t pixels = size_t{1} * input.spec().width * input.spec().height;
  if (format == PixelFormat::kRgbaBytes) {
    return read_pixels<uint8_t, 4>(input, {static_cast<uint8_t*>(memory), pixels * 4}, 255);
  }
  const std::span values(static_cast<float*>(memory), pixels * 3);
  if (!read_pixels<float, 3>(input, values, 1)) return false;
  if (!input.spec().format.is_floating_point()) {
    for (float& value : values) value = OIIO::sRGB_to_linear(value);
  }
  return true;
}

}  // namespace

bool splatlight_decode_image(std::string_view file, PixelFormat format,
                             const std::function<void*(uint32_t, uint32_t)>& allocate) {
  OIIO::ImageSpec config;
  config.attribute("oiio:UnassociatedAlpha", 1);
  // Only readers that can work from memory: the others would look on the disk.
  for (const char* reader : {"openexr", "hdr", "tiff", "webp", "dds", "png", "jpeg"}) {
    WatchedBytes bytes(file.data(), file.size());
    const auto input = OIIO::ImageInput::create(reader);
    OIIO::ImageSpec spec;
    if (!input || !input->set_ioproxy(&bytes) || !input->open("/dev/null", spec, config)) continue;
    if (spec.depth != 1 || spec.deep || spec.nchannels < 1) return false;
    const bool reads_ahead = input->format_name() == std::string_view("hdr");
    return read_image(*input, format, allocate(spec.width, spec.height)) &&
           (reads_ahead || !bytes.ran_out);
  }
  return false;
}

}  // namespace splatlight::importer
