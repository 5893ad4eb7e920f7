#include "importer/phong/material.h"

#include <glm/gtc/color_space.hpp>

#include "importer/meshes/weld.h"
#include "importer/protocol/values.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace {

void set_transparency(const PhongMaterial& source, v1::Material& material) {
  if (source.glass_ior) {
    if (*source.glass_ior > 1) material.set_ior(*source.glass_ior);
    material.set_transmission(1);
    material.set_solid(true);
    material.clear_specular();
    if (max_of(source.diffuse) < 0.1F) material.clear_base_color();
  } else if (source.opacity > 0 && source.opacity < 1) {
    // Exporters disagree on which end is opaque, and nobody exports an invisible surface.
    material.set_alpha_mode(v1::Material::ALPHA_MODE_BLEND);
    material.set_alpha(source.opacity);
  }
}

void set_textures(const PhongMaterial& source, Textures& textures, v1::Material& material) {
  if (source.color_map) material.clear_base_color();
  if (source.opacity_map) {
    *material.mutable_base_color_texture() =
        textures.color_with_opacity(source.color_map, *source.opacity_map);
    material.set_alpha_mode(v1::Material::ALPHA_MODE_BLEND);
  } else if (source.color_map) {
    *material.mutable_base_color_texture() = textures.plain(*source.color_map);
  }
  if (source.metallic_map) material.set_metallic(1);
  if (source.roughness_map) material.set_roughness(1);
  if (source.metallic_map || source.roughness_map) {
    *material.mutable_metallic_roughness_texture() =
        textures.metallic_roughness(source.metallic_map, source.roughness_map);
  }
  if (source.emission_map) {
    *material.mutable_emission_texture() = textures.plain(*source.emission_map);
    if (max_of(source.emission) == 0) set(material.mutable_emission(), Rgb(1));
  }
  if (source.specular_map) {
    *material.mutable_specular_color_texture() = textures.plain(*source.specular_map);
    material.clear_specular();
  }
  if (source.normal_map) {
    *material.mutable_normal_texture() = textures.normals(*source.normal_map);
    material.set_normal_scale(source.normal_scale);
  }
}

}  // namespace

uint32_t PhongMaterials::add(const PhongMaterial& source) {
  const uint32_t index = output_.scene().materials_size();
  v1::Material& material = *output_.scene().add_materials();
  material.set_name(printable(source.name));
  set(material.mutable_base_color(), source.diffuse);
  set(material.mutable_emission(), source.emission);
  material.set_roughness(saturate(source.roughness));
  material.set_metallic(saturate(source.metallic));
  material.set_specular(saturate(2 * max_of(source.specular)));
  set_transparency(source, material);
  set_textures(source, textures_, material);
  if (!source.color_map) twins_[index];
  return index;
}

uint32_t PhongMaterials::add_mesh(Mesh mesh, std::string_view name, uint32_t material) {
  const auto twin = twins_.find(material);
  // Beside a texture, vertex colours are masks for some game's shader.
  if (twin == twins_.end()) mesh.colors.clear();
  if (!mesh.colors.empty()) {
    v1::Scene& scene = output_.scene();
    if (!twin->second) {
      twin->second = scene.materials_size();
      (*scene.add_materials() = scene.materials(material)).clear_base_color();
    }
    material = *twin->second;
  }
  weld(mesh);
  for (auto& uvs : mesh.uvs) {
    for (Vec2& uv : uvs) uv.y = 1 - uv.y;
  }
  for (Vec4& color : mesh.colors) color = glm::convertSRGBToLinear(clamp(color, 0.F, 1.F));
  return output_.add_mesh(std::move(mesh), name, material);
}

}  // namespace splatlight::importer
