#include "importer/assimp/fbx.h"

#include <assimp/commonMetaData.h>
#include <meshoptimizer.h>

#include <glm/matrix.hpp>
#include <span>
#include <vector>

#include "core/math/vector.h"
#include "importer/assimp/parser.h"

namespace splatlight::importer::assimp {
namespace {

/// Blender writes an FBX texture's size where other programs write how often it repeats.
void invert_blenders_texture_scales(aiScene& scene) {
  aiString creator;
  if (scene.mMetaData != nullptr) scene.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, creator);
  if (!std::string_view(creator.C_Str()).starts_with("Blender")) return;
  for (aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
    for (int type = 0; type <= AI_TEXTURE_TYPE_MAX; ++type) {
      aiUVTransform transform;
      if (material->Get(AI_MATKEY_UVTRANSFORM(type, 0), transform) != aiReturn_SUCCESS) continue;
      transform.mScaling = {1 / transform.mScaling.x, 1 / transform.mScaling.y};
      material->AddProperty(&transform, 1, AI_MATKEY_UVTRANSFORM(type, 0));
    }
  }
}

/// Averages the faces around each position, weighted by their angles there.
void add_smooth_normals(aiMesh& mesh) {
  const size_t vertices = mesh.mNumVertices;
  std::vector<unsigned> place(vertices);
  std::vector<Vec3> sums(meshopt_generateVertexRemap(place.data(), nullptr, vertices,
                                                     mesh.mVertices, vertices, sizeof(aiVector3D)),
                         Vec3(0));
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    for (int k = 0; k < 3 && face.mNumIndices == 3; ++k) {
      const auto edge = [&](int to) {
        const aiVector3D v =
            mesh.mVertices[face.mIndices[to % 3]] - mesh.mVertices[face.mIndices[k]];
        return unit_or({v.x, v.y, v.z}, Vec3(0));
      };
      const Vec3 normal = cross(edge(k + 1), edge(k + 2));
      const float angle = std::atan2(length(normal), dot(edge(k + 1), edge(k + 2)));
      sums[place[face.mIndices[k]]] += unit_or(normal, Vec3(0)) * angle;
    }
  }
  mesh.mNormals = new aiVector3D[vertices];
  for (size_t i = 0; i < vertices; ++i) {
    mesh.mNormals[i] = {sums[place[i]].x, sums[place[i]].y, sums[place[i]].z};
  }
}

}  // namespace

std::unique_ptr<aiScene> read_fbx(std::string_view file) {
  std::unique_ptr<aiScene> scene = parse(".fbx", file);
  invert_blenders_texture_scales(*scene);
  // Assimp loses indexed normals that are given once a vertex, as Blender does for smooth meshes.
  if (file.find("ByVertice") != std::string_view::npos) {
    for (aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
      if (!mesh->HasNormals() && mesh->HasFaces()) add_smooth_normals(*mesh);
    }
  }
  return scene;
}

glm::dmat4 fbx_axes_and_unit(const aiScene& scene) {
  if (scene.mMetaData == nullptr) return glm::dmat4(1);
  const aiMetadata& settings = *scene.mMetaData;
  glm::dmat3 rows(0);
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int32_t axis = row;
    int32_t sign = 1;
    settings.Get(name, axis);
    settings.Get(name + "Sign", sign);
    rows[row++][std::clamp(axis, 0, 2)] = sign < 0 ? -1 : 1;
  }
  if (determinant(rows) == 0) rows = glm::dmat3(1);
  float centimetres = 1;
  settings.Get("UnitScaleFactor", centimetres);
  return glm::dmat4(transpose(rows) * (centimetres / 100.0));
}

}  // namespace splatlight::importer::assimp
