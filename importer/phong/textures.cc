#include "importer/phong/textures.h"

#include <algorithm>

#include "importer/text.h"

namespace splatlight::importer {
namespace {

using Texel = glm::u8vec4;

Texels white() {
  Texels texels = Texels::allocate(1, 1);
  texels.pixels()[0] = Texel(255);
  return texels;
}

/// At the size of the larger, with the nearest pixel of each.
Texels combine(const Texels& a, const Texels& b, auto make_texel) {
  const Texels& larger = a.pixels().size() > b.pixels().size() ? a : b;
  Texels both = Texels::allocate(larger.width, larger.height);
  for (size_t y = 0; y < both.height; ++y) {
    for (size_t x = 0; x < both.width; ++x) {
      const auto nearest = [&](const Texels& from) {
        return from
            .pixels()[y * from.height / both.height * from.width + x * from.width / both.width];
      };
      both.pixels()[y * both.width + x] = make_texel(nearest(a), nearest(b));
    }
  }
  return both;
}

/// Normals point mostly outwards, which is blue; a height map is grey, or a copy of the colours.
bool holds_normals(const Texels& texels) {
  const auto is_blue = [](Texel texel) {
    return texel.b > std::max({texel.r, texel.g, uint8_t{127}});
  };
  return std::ranges::count_if(texels.pixels(), is_blue) * 2 > std::ssize(texels.pixels());
}

}  // namespace

void Map::set_transform(Vec2 scale, Vec2 offset) {
  for (float n : {scale.x, 0.F, 0.F, scale.y, offset.x, 1 - scale.y - offset.y}) {
    texture.add_transform(n);
  }
}

ImageRecipe Textures::recipe(const std::optional<Map>& map) {
  if (!map) return [](Decoder&) { return white(); };
  const File file = map->embedded ? File{map->name, map->embedded} : files_.dispensable(map->name);
  return [file](Decoder& decoder) { return decoder.texture(file); };
}

v1::Texture Textures::share(const Map& map, const std::vector<std::string>& key,
                            ImageRecipe recipe) {
  const auto [entry, is_new] = indices_.emplace(key, images_.size());
  if (is_new) images_.push_back(std::move(recipe));
  v1::Texture texture = map.texture;
  texture.set_image(entry->second);
  return texture;
}

v1::Texture Textures::plain(const Map& map) { return share(map, {map.name}, recipe(map)); }

v1::Texture Textures::normals(const Map& map) {
  // Exporters put both kinds in the slot for bumps.
  return share(map, {"normals", map.name},
               [decode = recipe(map), name = map.name, &output = output_](Decoder& decoder) {
                 Texels texels = decode(decoder);
                 if (holds_normals(texels)) return texels;
                 output.warn(fmt::format("bump map '{}' holds no normals, and is left out", name));
                 return Texels();
               });
}

v1::Texture Textures::color_with_opacity(const std::optional<Map>& color, const Map& opacity) {
  return share(color.value_or(opacity), {"opacity", color ? color->name : "", opacity.name},
               [first = recipe(color), second = recipe(opacity)](Decoder& decoder) {
                 const Texels mask = second(decoder);
                 const bool has_alpha =
                     std::ranges::any_of(mask.pixels(), [](Texel texel) { return texel.a < 255; });
                 return combine(first(decoder), mask, [&](Texel a, Texel b) {
                   return Texel(a.r, a.g, a.b, has_alpha ? b.a : b.g);
                 });
               });
}

v1::Texture Textures::metallic_roughness(const std::optional<Map>& metallic,
                                         const std::optional<Map>& roughness) {
  // From the channels that glTF uses, which also suits grey maps.
  return share(roughness ? *roughness : *metallic,
               {"metallic", metallic ? metallic->name : "", roughness ? roughness->name : ""},
               [first = recipe(metallic), second = recipe(roughness)](Decoder& decoder) {
                 return combine(first(decoder), second(decoder),
                                [](Texel a, Texel b) { return Texel(255, b.g, a.b, 255); });
               });
}

}  // namespace splatlight::importer
