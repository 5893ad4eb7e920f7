#include "importer/images/radiance.h"

#include <algorithm>
#include <glm/gtx/matrix_operation.hpp>

#include "importer/text.h"

namespace splatlight::importer {
namespace {

/// 0 if there is none.
float take_number(std::string_view& text) {
  return parse_number<float>(take_word(text)).value_or(0);
}

bool is_axis(std::string_view word) {
  return word == "-Y" || word == "+Y" || word == "-X" || word == "+X";
}

}  // namespace

RadianceFile::RadianceFile(std::string_view file) {
  bool is_xyz = false;
  while (outer_.name.empty()) {
    // Lines that are indented tell the history of other files, and do not count.
    const size_t end = file.find('\n');
    if (end == file.npos) fail("the Radiance header is truncated, or gives no size");
    std::string_view line = std::exchange(file, file.substr(end + 1)).substr(0, end);
    const std::string_view key = line.substr(0, line.find('='));
    std::string_view value = line.substr(std::min(key.size() + 1, line.size()));
    Rgb factor(1);
    if (key == "EXPOSURE") factor = Rgb(take_number(value));
    if (key == "COLORCORR")
      factor = Rgb{take_number(value), take_number(value), take_number(value)};
    if (all(greaterThan(factor, Rgb(0)))) exposure_ *= factor;
    if (key == "PRIMARIES") std::ranges::generate(primaries_, [&] { return take_number(value); });
    if (key == "FORMAT") is_xyz = trim(value).ends_with("xyze");
    if (!is_axis(line.substr(0, 2))) continue;
    outer_ = {take_word(line), take_word(line)};
    inner_ = {take_word(line), take_word(line)};
  }
  if (!is_axis(outer_.name) || !is_axis(inner_.name) || inner_.name[1] == outer_.name[1]) {
    fail("the size in the Radiance header is damaged");
  }
  if (is_xyz) primaries_ = kXyz;
  pixels_ = file;
}

std::string RadianceFile::plain() const {
  return fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", outer_.size,
                     inner_.size)
      .append(pixels_);
}

Raster<Rgb> RadianceFile::interpret(Raster<Rgb> stored) const {
  const glm::mat3 correction = to_rgb(primaries_) * glm::diagonal3x3(1.F / exposure_);
  for (Rgb& pixel : stored.pixels()) pixel = correction * pixel;
  if (outer_.name == "-Y" && inner_.name == "+X") return stored;
  const bool by_columns = outer_.name[1] == 'X';
  auto upright = by_columns ? Raster<Rgb>::allocate(stored.height, stored.width)
                            : Raster<Rgb>::allocate(stored.width, stored.height);
  const auto offset = [&](const Axis& axis, size_t i) {
    if (axis.name[1] == 'X') return axis.name[0] == '+' ? i : upright.width - 1 - i;
    return (axis.name[0] == '-' ? i : upright.height - 1 - i) * upright.width;
  };
  for (size_t i = 0; i < stored.pixels().size(); ++i) {
    upright.pixels()[offset(outer_, i / stored.width) + offset(inner_, i % stored.width)] =
        stored.pixels()[i];
  }
  return upright;
}

}  // namespace splatlight::importer
