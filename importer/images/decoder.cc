#include "importer/images/decoder.h"

#include <dlfcn.h>
#include <stb/stb_image.h>
#include <webp/demux.h>

#include <climits>
#include <cstdio>
#include <filesystem>

#include "importer/images/openimageio.h"
#include "importer/images/radiance.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace {

constexpr float kLargestHalf = 65504;
constexpr uint64_t kMaxPixelsOfOneImage = uint64_t{1} << 28;

auto* load_openimageio() {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(IMAGE_MODULE);
  void* module = dlopen(path.c_str(), RTLD_LAZY);
  if (module == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<decltype(&splatlight_decode_image)>(
      dlsym(module, "splatlight_decode_image"));
}

template <class Pixel>
Raster<Pixel> decode_with_openimageio(const File& file, ImageRequest& request, auto admit) {
  static auto* const decode = load_openimageio();
  Raster<Pixel> raster;
  request.allocate = [&](uint32_t width, uint32_t height) {
    admit(width, height);
    raster = Raster<Pixel>::allocate(width, height);
    return raster.memory.get();
  };
  if (!decode(*file.bytes, request))
    fail("image '{}' is damaged, or of an unknown format", file.name);
  return raster;
}

/// OpenImageIO would multiply the colours by alpha. Of an animation, it takes the first frame.
Texels decode_webp(const File& file, auto admit) {
  const WebPData data{reinterpret_cast<const uint8_t*>(file.bytes->data()), file.bytes->size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> frames(WebPDemux(&data),
                                                                        WebPDemuxDelete);
  WebPIterator frame;
  if (frames && WebPDemuxGetFrame(frames.get(), 1, &frame)) {
    admit(frame.width, frame.height);
    Texels texels = Texels::allocate(frame.width, frame.height);
    if (WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, &texels.pixels()[0].r,
                           texels.pixels().size_bytes(), 4 * frame.width) != nullptr) {
      return texels;
    }
  }
  fail("image '{}' is damaged or truncated", file.name);
}

void check_supported(const File& file) {
  const auto has = [&](size_t at, std::string_view mark) {
    return file.bytes->substr(0, at + mark.size()).ends_with(mark);
  };
  if (has(1, "KTX "))
    fail("image '{}' is KTX, which is not supported: {}", file.name, kHowToConvertKtx);
  if (has(4, "ftypavi"))
    fail("image '{}' is AVIF, which is not supported: convert it to PNG or WebP", file.name);
}

/// stb_image takes a file to go on with zeros. Here it really does, so that the place where
/// reading ended shows whether it was truncated.
Texels decode_with_stb(const File& file) {
  constexpr size_t kPadding = 256;  // More than it reads ahead.
  std::string padded(file.bytes->size() + kPadding, '\0');
  file.bytes->copy(padded.data(), file.bytes->size());
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(fmemopen(padded.data(), padded.size(), "rb"),
                                                     std::fclose);
  if (!stream) throw std::bad_alloc();
  int width = 0;
  int height = 0;
  void* memory = stbi_load_from_file(stream.get(), &width, &height, nullptr, STBI_rgb_alpha);
  Texels texels{uint32_t(width), uint32_t(height), {memory, &std::free}};
  if (memory == nullptr) {
    const char* reason = stbi_failure_reason();
    if (reason != nullptr && reason == std::string_view("outofmem")) throw std::bad_alloc();
    fail("image '{}' is damaged", file.name);
  }
  if (std::ftell(stream.get()) > std::ssize(*file.bytes))
    fail("image '{}' is truncated", file.name);
  return texels;
}

}  // namespace

void Decoder::admit(const File& file, uint64_t width, uint64_t height) {
  const uint64_t pixels = width * height;
  if (pixels == 0) fail("image '{}' has no pixels", file.name);
  if (pixels > kMaxPixelsOfOneImage) {
    throw LimitExceeded(fmt::format("image '{}' has {}x{} pixels; the limit is {}", file.name,
                                    width, height, kMaxPixelsOfOneImage));
  }
  if (const uint64_t total = pixels_ += pixels; total > pixel_limit_) {
    throw LimitExceeded(
        fmt::format("at least {} texture pixels; the limit is {}", total, pixel_limit_));
  }
}

Texels Decoder::texture(const File& file) {
  if (!file.bytes) fail("image '{}' is missing", file.name);
  check_supported(file);
  const auto admit_size = [&](auto... sides) { admit(file, sides...); };
  if (file.bytes->starts_with("RIFF")) return decode_webp(file, admit_size);
  const auto* data = reinterpret_cast<const stbi_uc*>(file.bytes->data());
  const int size = static_cast<int>(std::min<size_t>(file.bytes->size(), INT_MAX));
  int width = 0;
  int height = 0;
  if (stbi_is_hdr_from_memory(data, size) ||
      !stbi_info_from_memory(data, size, &width, &height, nullptr)) {
    ImageRequest request{PixelFormat::kRgbaBytes};
    return decode_with_openimageio<glm::u8vec4>(file, request, admit_size);
  }
  admit(file, std::abs(width), std::abs(height));  // A top-down BMP's height is negative.
  return decode_with_stb(file);
}

Raster<Rgb> Decoder::environment(const File& file) {
  check_supported(file);
  const auto admit_size = [&](auto... sides) { admit(file, sides...); };
  ImageRequest request{PixelFormat::kLinearRgbFloats};
  if (RadianceFile::is_one(*file.bytes)) {
    const RadianceFile radiance(*file.bytes);
    const std::string plain = radiance.plain();
    return radiance.interpret(
        decode_with_openimageio<Rgb>({file.name, plain}, request, admit_size));
  }
  Raster<Rgb> map = decode_with_openimageio<Rgb>(file, request, admit_size);
  if (request.is_cube) fail("cube maps are not supported: convert it with `exrenvmap -l`");
  const glm::mat3 conversion = to_rgb(request.primaries);
  if (conversion == glm::mat3(1)) return map;
  // One infinite channel would make the others NaN.
  for (Rgb& pixel : map.pixels()) pixel = conversion * mix(pixel, Rgb(kLargestHalf), isinf(pixel));
  return map;
}

}  // namespace splatlight::importer
