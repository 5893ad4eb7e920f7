#include "client/images/codecs.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <stdexcept>

namespace splatlight::client {
namespace {

OIIO::TypeDesc type_of(const Channel& channel) {
  if (channel.type == ChannelType::kByte) return OIIO::TypeUInt8;
  return channel.type == ChannelType::kFloat ? OIIO::TypeFloat : OIIO::TypeUInt32;
}

OIIO::ImageSpec describe(const Raster& raster, std::string_view format) {
  OIIO::ImageSpec spec(raster.width, raster.height, int(raster.channels.size()),
                       type_of(raster.channels.front()));
  spec.channelnames.clear();
  for (const Channel& channel : raster.channels) spec.channelnames.push_back(channel.name);
  spec.alpha_channel = spec.channelindex("A");
  spec.attribute("DateTime", "");  // Or it would be now, and equal pictures would differ as files.
  if (format == "openexr") {
    for (const Channel& channel : raster.channels) spec.channelformats.push_back(type_of(channel));
    // Floats of radiance shrink little, and take as long to deflate as a draft takes to render.
    spec.attribute("compression", spec.channelindex("Z") < 0 ? "none" : "zip:1");
    return spec;
  }
  spec.attribute("oiio:ColorSpace", "sRGB");
  if (format == "png") {
    constexpr int kUpFilter = 0x20;  // With level 1, several times as fast as libpng's defaults.
    spec.attribute("png:filter", kUpFilter);
    spec.attribute("png:compressionLevel", 1);
    spec.attribute("oiio:UnassociatedAlpha", 1);
  } else {
    spec.attribute("compression", "jpeg:95");
    spec.attribute("jpeg:subsampling", "4:4:4");
  }
  return spec;
}

}  // namespace

void splatlight_encode(const Raster& raster, const char* format, std::vector<unsigned char>& file) {
  OIIO::Filesystem::IOVecOutput memory(file);
  const auto output = OIIO::ImageOutput::create(format, &memory);
  if (!output) throw std::runtime_error(OIIO::geterror());
  if (!output->open(format, describe(raster, format)) ||
      !output->write_image(OIIO::TypeUnknown, raster.pixels.data()) || !output->close()) {
    throw std::runtime_error(output->geterror());
  }
}

}  // namespace splatlight::client
