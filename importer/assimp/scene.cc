// Walks a scene that Assimp has read, and hands on its meshes, cameras and lights.
#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <span>

#include "importer/assimp/collada.h"
#include "importer/assimp/fbx.h"
#include "importer/assimp/material.h"
#include "importer/assimp/mesh.h"
#include "importer/assimp/obj.h"
#include "importer/assimp/parser.h"
#include "importer/assimp/ply.h"
#include "importer/formats.h"
#include "importer/protocol/values.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace assimp {
namespace {

glm::dvec4 point(const aiVector3D& v) { return {v.x, v.y, v.z, 1}; }
glm::dvec4 direction(const aiVector3D& v) { return {v.x, v.y, v.z, 0}; }

/// Assimp would read what there is of a truncated one.
void check_stl_complete(std::string_view file) {
  constexpr size_t kHeaderBytes = 84;
  constexpr size_t kTriangleBytes = 50;
  uint32_t triangles = 0;
  if (file.size() >= kHeaderBytes) std::memcpy(&triangles, &file[kHeaderBytes - 4], 4);
  if (file.size() == kHeaderBytes + triangles * kTriangleBytes) return;
  if (file.find('\0') != std::string_view::npos) {
    fail("the file is truncated or damaged: it has {} bytes for {} triangles", file.size(),
         triangles);
  }
  const size_t end = file.rfind("endsolid");
  if (end == std::string_view::npos || file.find("endfacet", end) != std::string_view::npos) {
    fail("the file is truncated, or is not STL: it does not end in 'endsolid'");
  }
}

class SceneReader {
 public:
  /// Looks up the textures. Throws MissingAssets.
  SceneReader(const aiScene& scene, std::string extension, Files& files, Output& output)
      : scene_(scene),
        extension_(std::move(extension)),
        textures_(scene, files, output),
        output_(output) {
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) add_material(*mesh);
    files.check_complete();
  }

  void read() {
    output_.add_images_during(textures_.images(), [&] {
      add_meshes();
      add_nodes();
    });
    for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras))
      add_camera(*camera);
    for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) add_light(*light);
    if (scene_.HasAnimations()) output_.warn("animations are left out: the model is shown at rest");
    output_.scene().mutable_materials()->Add(materials_.begin(), materials_.end());
  }

 private:
  /// Beside a texture, vertex colours are masks for some game's shader.
  [[nodiscard]] bool shows_vertex_colors(const aiMesh& mesh) const {
    return mesh.HasVertexColors(0) &&
           !find_map(*scene_.mMaterials[mesh.mMaterialIndex], {aiTextureType_DIFFUSE});
  }

  void add_material(const aiMesh& mesh) {
    if (mesh.mMaterialIndex >= scene_.mNumMaterials) fail("a mesh's material does not exist");
    const bool colored = shows_vertex_colors(mesh);
    if (!material_indices_.try_emplace({mesh.mMaterialIndex, colored}, materials_.size()).second)
      return;
    v1::Material& material = materials_.emplace_back(
        convert_material(*scene_.mMaterials[mesh.mMaterialIndex], textures_, output_));
    if (colored) {
      material.clear_base_color();
    } else if ((extension_ == ".ply" || extension_ == ".stl") &&
               !material.has_base_color_texture()) {
      set(material.mutable_base_color(),
          Rgb(0.6F));  // Assimp's white would vanish against the sky.
    }
  }

  void add_meshes() {
    bool has_triangles = false;
    for (const aiMesh* source : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
      const bool colored = shows_vertex_colors(*source);
      // STL's normals are those of its faces, when they are right at all.
      const Mesh mesh = convert_mesh(*source, extension_ != ".stl", colored);
      if (mesh.triangles.size() < source->mNumFaces) output_.warn("points and lines are left out");
      if (source->HasBones() || source->mNumAnimMeshes > 0) {
        output_.warn("skins and blend shapes are left out: meshes are shown undeformed");
      }
      has_triangles |= !mesh.triangles.empty();
      output_.add_mesh(mesh, source->mName.C_Str(),
                       material_indices_.at({source->mMaterialIndex, colored}));
    }
    if (!has_triangles) fail("it has no triangles; points and lines cannot be rendered");
  }

  void add_nodes() {
    std::vector<std::pair<const aiNode*, glm::dmat4>> pending{
        {scene_.mRootNode, extension_ == ".fbx" ? fbx_axes_and_unit(scene_) : glm::dmat4(1)}};
    for (uint32_t objects = 0; !pending.empty();) {
      auto [node, transform] = pending.back();
      pending.pop_back();
      transform *= glm::dmat4(transpose(glm::make_mat4(node->mTransformation[0])));
      if (scene_.HasCameras() || scene_.HasLights())
        transforms_.emplace(node->mName.C_Str(), transform);
      if (node->mNumMeshes > 0) ++objects;
      for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
        output_.add_instance(mesh, transform, objects);
      }
      for (unsigned i = node->mNumChildren; i-- > 0;)
        pending.emplace_back(node->mChildren[i], transform);
    }
  }

  /// Cameras and lights sit at the node of their name.
  [[nodiscard]] glm::dmat4 transform_of(const aiString& name) const {
    const auto found = transforms_.find(name.C_Str());
    return found != transforms_.end() ? found->second : glm::dmat4(1);
  }

  void add_camera(const aiCamera& source) {
    const glm::dmat4 transform = transform_of(source.mName);
    const glm::dvec4 position = transform * point(source.mPosition);
    v1::Camera& camera = *output_.scene().add_cameras();
    camera.set_name(printable(source.mName.C_Str()));
    set(camera.mutable_position(), position);
    set(camera.mutable_target(), position + normalize(transform * direction(source.mLookAt)));
    set(camera.mutable_up(), transform * direction(source.mUp));
    camera.set_aspect(source.mAspect);
    const float aspect = source.mAspect > 0 ? source.mAspect : 16.F / 9;
    camera.set_fov_degrees(
        glm::degrees(2 * std::atan(std::tan(source.mHorizontalFOV / 2) / aspect)));
  }

  void add_light(const aiLight& source) {
    const bool is_spot = source.mType == aiLightSource_SPOT;
    const bool is_sun = source.mType == aiLightSource_DIRECTIONAL;
    if (!is_spot && !is_sun && source.mType != aiLightSource_POINT) {
      return output_.warn("ambient and area lights are left out");
    }
    const glm::dmat4 transform = transform_of(source.mName);
    const aiColor3D color = source.mColorDiffuse;
    v1::Light& light = *output_.scene().add_lights();
    if (is_sun) light.set_type(v1::Light::TYPE_DIRECTIONAL);
    set(light.mutable_intensity(), max(Rgb(color.r, color.g, color.b), 0.F));
    set(light.mutable_position(), transform * point(source.mPosition));
    set(light.mutable_direction(), transform * direction(source.mDirection));
    if (!is_spot) return;
    light.set_type(v1::Light::TYPE_SPOT);
    light.set_inner_cone_degrees(glm::degrees(std::abs(source.mAngleInnerCone)) / 2);
    light.set_outer_cone_degrees(glm::degrees(std::abs(source.mAngleOuterCone)) / 2);
  }

  const aiScene& scene_;
  std::string extension_;
  Textures textures_;
  Output& output_;
  std::vector<v1::Material> materials_;
  std::map<std::pair<unsigned, bool>, uint32_t> material_indices_;
  std::map<std::string, glm::dmat4> transforms_;
};

}  // namespace
}  // namespace assimp

void read_with_assimp(const File& main, Files& files, Output& output) {
  const std::string extension = extension_of(main.name);
  const std::string_view file = without_byte_order_mark(*main.bytes);
  if (extension == ".stl") assimp::check_stl_complete(file);
  std::unique_ptr<aiScene> scene;
  if (extension == ".obj") {
    const assimp::ObjFile obj(file, files, output);
    // Reports missing files before the slow part.
    const std::unique_ptr<aiScene> outline = obj.read_outline();
    const assimp::SceneReader lookup(*outline, extension, files, output);
    scene = obj.read_whole();
  } else if (extension == ".fbx") {
    scene = assimp::read_fbx(file);
  } else if (extension == ".dae") {
    scene = assimp::parse(extension, assimp::tidy_collada(*main.bytes));
  } else if (extension == ".ply") {
    scene = assimp::parse(extension, assimp::tidy_ply(file));
  } else {
    scene = assimp::parse(extension, file);
  }
  assimp::SceneReader(*scene, extension, files, output).read();
}

}  // namespace splatlight::importer
