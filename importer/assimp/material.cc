#include "importer/assimp/material.h"

#include <assimp/ObjMaterial.h>

#include "importer/protocol/values.h"
#include "importer/text.h"

namespace splatlight::importer::assimp {
namespace {

/// Reads properties by Assimp's AI_MATKEY macros, each of which is three arguments.
struct Keys {
  const aiMaterial& material;

  template <class Number = float>
  [[nodiscard]] std::optional<Number> number(const char* key, unsigned type, unsigned index) const {
    Number value = 0;
    if (material.Get(key, type, index, value) != aiReturn_SUCCESS) return std::nullopt;
    return value;
  }
  [[nodiscard]] Rgb color(const char* key, unsigned type, unsigned index,
                          Rgb fallback = Rgb(0)) const {
    aiColor3D value(fallback.r, fallback.g, fallback.b);
    material.Get(key, type, index, value);
    return {value.r, value.g, value.b};
  }
};

/// MTL's `illum` statement.
enum Illumination : uint8_t {
  kReflective = 3,
  kMirror = 5,
  kRefractive = 6,
  kFresnelRefractive = 7
};

float roughness(const Keys& keys) {
  if (const auto given = keys.number(AI_MATKEY_ROUGHNESS_FACTOR)) return saturate(*given);
  const float shininess = keys.number(AI_MATKEY_SHININESS).value_or(0);
  const bool is_mtl = keys.number<int>(AI_MATKEY_OBJ_ILLUM).has_value();
  if (is_mtl) return 1 - std::sqrt(saturate(shininess / 1000));
  return std::pow(2 / (std::max(shininess, 0.F) + 2), 0.25F);  // A Phong lobe as wide.
}

void set_reflection(const Keys& keys, v1::Material& material) {
  const Rgb diffuse = keys.color(AI_MATKEY_COLOR_DIFFUSE, Rgb(0.6F));
  const Rgb specular = keys.color(AI_MATKEY_COLOR_SPECULAR, Rgb(0.5F));
  const int illumination = keys.number<int>(AI_MATKEY_OBJ_ILLUM).value_or(0);
  set(material.mutable_base_color(), diffuse);
  material.set_roughness(roughness(keys));
  material.set_specular(saturate(2 * max_of(specular)));
  if (const auto metallic = keys.number(AI_MATKEY_METALLIC_FACTOR)) {
    material.set_metallic(saturate(*metallic));
  } else if (illumination == kReflective || illumination == kMirror) {
    const bool is_mirror = max_of(diffuse) < 0.1F && max_of(specular) > 0.5F;
    if (is_mirror) set(material.mutable_base_color(), specular);
    material.set_metallic(is_mirror ? 1 : saturate(mean_of(keys.color(AI_MATKEY_COLOR_AMBIENT))));
  } else if (keys.color(AI_MATKEY_COLOR_REFLECTIVE) == diffuse) {
    material.set_metallic(saturate(keys.number(AI_MATKEY_REFLECTIVITY).value_or(0)));
  }
}

void set_transparency(const Keys& keys, v1::Material& material) {
  const int illumination = keys.number<int>(AI_MATKEY_OBJ_ILLUM).value_or(0);
  const float opacity = keys.number(AI_MATKEY_OPACITY).value_or(1);
  if (illumination == kRefractive || illumination == kFresnelRefractive) {
    const float ior = keys.number(AI_MATKEY_REFRACTI).value_or(0);
    if (ior > 1) material.set_ior(ior);
    material.set_transmission(1);
    material.set_solid(true);
    material.clear_specular();
    if (max_of(get(material.base_color())) < 0.1F) material.clear_base_color();
  } else if (opacity > 0 && opacity < 1) {
    // Exporters disagree on which end is opaque, and nobody exports an invisible surface.
    material.set_alpha_mode(v1::Material::ALPHA_MODE_BLEND);
    material.set_alpha(opacity);
  }
}

void set_textures(const aiMaterial& source, Textures& textures, v1::Material& material) {
  const auto color = find_map(source, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
  if (color) material.clear_base_color();
  if (const auto opacity = find_map(source, {aiTextureType_OPACITY})) {
    *material.mutable_base_color_texture() = textures.color_with_opacity(color, *opacity);
    material.set_alpha_mode(v1::Material::ALPHA_MODE_BLEND);
  } else if (color) {
    *material.mutable_base_color_texture() = textures.plain(*color);
  }
  const auto metallic = find_map(source, {aiTextureType_METALNESS});
  const auto rough = find_map(source, {aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS});
  if (metallic) material.set_metallic(1);
  if (rough) material.set_roughness(1);
  if (metallic || rough) {
    *material.mutable_metallic_roughness_texture() = textures.metallic_roughness(metallic, rough);
  }
  if (const auto map = find_map(source, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE})) {
    *material.mutable_emission_texture() = textures.plain(*map);
    if (max_of(get(material.emission())) == 0) set(material.mutable_emission(), Rgb(1));
  }
  if (const auto map = find_map(source, {aiTextureType_SPECULAR})) {
    *material.mutable_specular_color_texture() = textures.plain(*map);
    material.clear_specular();
  }
  if (const auto map = find_map(
          source, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT})) {
    *material.mutable_normal_texture() = textures.normals(*map);
  }
}

}  // namespace

v1::Material convert_material(const aiMaterial& source, Textures& textures, Output& output) {
  const Keys keys{source};
  v1::Material material;
  material.set_name(printable(source.GetName().C_Str()));
  set(material.mutable_emission(), keys.color(AI_MATKEY_COLOR_EMISSIVE));
  set_reflection(keys, material);
  set_transparency(keys, material);
  set_textures(source, textures, material);
  if (find_map(source, {aiTextureType_DISPLACEMENT, aiTextureType_REFLECTION})) {
    output.warn("displacement and reflection maps are left out");
  }
  if (source.GetTextureCount(aiTextureType_DIFFUSE) > 1) {
    output.warn("a layered texture shows only its first layer");
  }
  return material;
}

}  // namespace splatlight::importer::assimp
