#include "importer/images/openimageio.h"

#include <IexBaseExc.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <OpenImageIO/color.h>
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <OpenImageIO/strutil.h>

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

/// Where a picture starts among the parts and channels of a file.
struct Layer {
  int part = 0;
  int channel = 0;
  int rank = 0;
};

/// Of the layers that have a red, a green and a blue, the finished picture before a renderer's
/// other passes. OpenImageIO lists those channels in this order.
Layer find_picture(OIIO::ImageInput& input) {
  using OIIO::Strutil::iends_with;
  Layer best;
  for (int part = 0; input.seek_subimage(part, 0); ++part) {
    const std::vector<std::string>& names = input.spec().channelnames;
    for (int i = 0; i + 2 < std::ssize(names); ++i) {
      const auto is = [&](int k, std::string_view color) {
        const std::string name =
            OIIO::Strutil::lower(names[i + k].substr(names[i + k].rfind('.') + 1));
        return name == color || name == color.substr(0, 1);
      };
      if (!is(0, "red") || !is(1, "green") || !is(2, "blue")) continue;
      const size_t dot = names[i].rfind('.');
      const std::string layer = dot != std::string::npos
                                    ? names[i].substr(0, dot)
                                    : input.spec().get_string_attribute("name").str();
      int rank = dot == std::string::npos ? 2 : 1;
      for (const char* finished : {"combined", "beauty", "rgba", "rgb", "image"}) {
        if (iends_with(layer, finished)) rank += 2;
      }
      if (dot == std::string::npos && layer.empty()) rank = 5;
      if (rank > best.rank) best = {part, i, rank};
    }
  }
  input.geterror();  // Of the part after the last.
  input.seek_subimage(best.part, 0);
  return best;
}

/// Reads up to `Channels` channels, and spreads a grey one over red, green and blue.
template <class Value, int Channels>
bool read_pixels(OIIO::ImageInput& input, Layer layer, std::span<Value> values, Value opaque) {
  const OIIO::ImageSpec& spec = input.spec();
  const bool is_grey = spec.channel_name(layer.channel) == "Y";
  const int stored = std::min({spec.nchannels - layer.channel, Channels, is_grey ? 2 : Channels});
  if (!input.read_image(layer.part, 0, layer.channel, layer.channel + stored,
                        OIIO::TypeDescFromC<Value>::value(), values.data(),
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

bool read_image(OIIO::ImageInput& input, ImageRequest& request) {
  const Layer layer =
      input.format_name() == std::string_view("openexr") ? find_picture(input) : Layer();
  const OIIO::ImageSpec spec = input.spec();
  if (spec.depth != 1 || spec.deep || spec.nchannels < 1) return false;
  spec.getattribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8),
                    request.primaries.data());
  request.is_cube = spec.get_string_attribute("textureformat") == "CubeFace Environment";
  void* memory = request.allocate(spec.width, spec.height);
  const size_t pixels = size_t{1} * spec.width * spec.height;
  if (request.format == PixelFormat::kRgbaBytes) {
    return read_pixels<uint8_t, 4>(input, layer, {static_cast<uint8_t*>(memory), pixels * 4}, 255);
  }
  const std::span values(static_cast<float*>(memory), pixels * 3);
  if (!read_pixels<float, 3>(input, layer, values, 1)) return false;
  if (!spec.format.is_floating_point()) {
    for (float& value : values) value = OIIO::sRGB_to_linear(value);
  }
  return true;
}

/// An EXR file of luminance and chroma, which only OpenEXR itself turns into colours.
bool read_luminance_and_chroma(std::string_view file, ImageRequest& request) try {
  Imf::StdISStream stream;
  stream.str(std::string(file));
  Imf::RgbaInputFile input(stream);
  if ((input.channels() & Imf::WRITE_C) == 0) return false;
  if (Imf::hasChromaticities(input.header())) {
    const Imf::Chromaticities& c = Imf::chromaticities(input.header());
    request.primaries = {c.red.x,  c.red.y,  c.green.x, c.green.y,
                         c.blue.x, c.blue.y, c.white.x, c.white.y};
  }
  const Imath::Box2i window = input.dataWindow();
  auto* value = static_cast<float*>(request.allocate(window.size().x + 1, window.size().y + 1));
  std::vector<Imf::Rgba> row(window.size().x + 1);
  input.setFrameBuffer(row.data() - window.min.x, 1, 0);
  for (int y = window.min.y; y <= window.max.y; ++y) {
    input.readPixels(y);
    for (const Imf::Rgba& pixel : row)
      value = std::ranges::copy(std::array{pixel.r, pixel.g, pixel.b}, value).out;
  }
  return true;
} catch (const Iex::BaseExc&) {
  return false;
}

}  // namespace

bool splatlight_decode_image(std::string_view file, ImageRequest& request) {
  OIIO::ImageSpec config;
  config.attribute("oiio:UnassociatedAlpha", 1);
  // Only readers that can work from memory: the others would look on the disk.
  for (const char* reader : {"openexr", "hdr", "tiff", "dds", "png", "jpeg"}) {
    WatchedBytes bytes(file.data(), file.size());
    const auto input = OIIO::ImageInput::create(reader);
    OIIO::ImageSpec spec;
    if (!input || !input->set_ioproxy(&bytes) || !input->open("/dev/null", spec, config)) continue;
    if (spec.channelindex("RY") != -1) break;
    const bool reads_ahead = input->format_name() == std::string_view("hdr");
    return read_image(*input, request) && (reads_ahead || !bytes.ran_out);
  }
  return request.format == PixelFormat::kLinearRgbFloats &&
         read_luminance_and_chroma(file, request);
}

}  // namespace splatlight::importer
