#include "importer/assimp/material.h"

#include <array>

#include "importer/text.h"

namespace splatlight::importer::assimp {
namespace {

v1::Texture::Wrap wrap_mode(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal)
    return v1::Texture::WRAP_CLAMP;
  return mode == aiTextureMapMode_Mirror ? v1::Texture::WRAP_MIRROR : v1::Texture::WRAP_UNSPECIFIED;
}

/// Reads properties by Assimp's AI_MATKEY macros, each of which is three arguments.
struct Keys {
  const aiScene& scene;
  const aiMaterial& material;

  [[nodiscard]] std::optional<float> number(const char* key, unsigned type, unsigned index) const {
    float value = 0;
    if (material.Get(key, type, index, value) != aiReturn_SUCCESS) return std::nullopt;
    return value;
  }

  [[nodiscard]] Rgb color(const char* key, unsigned type, unsigned index,
                          Rgb fallback = Rgb(0)) const {
    aiColor3D value(fallback.r, fallback.g, fallback.b);
    material.Get(key, type, index, value);
    return {value.r, value.g, value.b};
  }

  /// The first map of any of these types.
  [[nodiscard]] std::optional<Map> map(std::initializer_list<aiTextureType> types) const {
    for (const aiTextureType type : types) {
      aiString path;
      unsigned uv_set = 0;
      std::array<aiTextureMapMode, 3> wrap{};
      material.GetTexture(type, 0, &path, nullptr, &uv_set, nullptr, nullptr, wrap.data());
      if (trim(path.C_Str()).empty()) continue;
      Map map{path.C_Str()};
      // FBX and COLLADA embed whole image files, which Assimp gives a height of 0.
      if (const aiTexture* file = scene.GetEmbeddedTexture(path.C_Str());
          file != nullptr && file->mHeight == 0) {
        map.embedded = {reinterpret_cast<const char*>(file->pcData), file->mWidth};
      }
      map.texture.set_uv_set(uv_set == 1 ? 1 : 0);
      map.texture.set_wrap_u(wrap_mode(wrap[0]));
      map.texture.set_wrap_v(wrap_mode(wrap[1]));
      aiUVTransform uv;
      material.Get(AI_MATKEY_UVTRANSFORM(type, 0), uv);
      map.set_transform({uv.mScaling.x, uv.mScaling.y}, {uv.mTranslation.x, uv.mTranslation.y});
      return map;
    }
    return std::nullopt;
  }
};

}  // namespace

PhongMaterial convert_material(const aiScene& scene, const aiMaterial& source, Output& output) {
  const Keys keys{scene, source};
  PhongMaterial material;
  material.name = source.GetName().C_Str();
  material.diffuse = keys.color(AI_MATKEY_COLOR_DIFFUSE, material.diffuse);
  material.specular = keys.color(AI_MATKEY_COLOR_SPECULAR, material.specular);
  material.emission = keys.color(AI_MATKEY_COLOR_EMISSIVE);
  material.opacity = keys.number(AI_MATKEY_OPACITY).value_or(1);
  // Else that of a Phong lobe as wide.
  const float shininess = std::max(keys.number(AI_MATKEY_SHININESS).value_or(0), 0.F);
  material.roughness =
      keys.number(AI_MATKEY_ROUGHNESS_FACTOR).value_or(std::pow(2 / (shininess + 2), 0.25F));
  const bool reflects_its_color = keys.color(AI_MATKEY_COLOR_REFLECTIVE) == material.diffuse;
  material.metallic =
      keys.number(AI_MATKEY_METALLIC_FACTOR)
          .value_or(reflects_its_color ? keys.number(AI_MATKEY_REFLECTIVITY).value_or(0) : 0);

  material.color_map = keys.map({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
  material.opacity_map = keys.map({aiTextureType_OPACITY});
  material.metallic_map = keys.map({aiTextureType_METALNESS});
  material.roughness_map = keys.map({aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS});
  material.emission_map = keys.map({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
  material.specular_map = keys.map({aiTextureType_SPECULAR});
  material.normal_map =
      keys.map({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
  if (keys.map({aiTextureType_DISPLACEMENT, aiTextureType_REFLECTION})) {
    output.warn("displacement and reflection maps are left out");
  }
  if (source.GetTextureCount(aiTextureType_DIFFUSE) > 1) {
    output.warn("a layered texture shows only its first layer");
  }
  return material;
}

}  // namespace splatlight::importer::assimp
