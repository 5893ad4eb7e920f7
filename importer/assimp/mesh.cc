#include "importer/assimp/mesh.h"

#include <meshoptimizer.h>

#include <glm/gtc/color_space.hpp>
#include <span>

namespace splatlight::importer::assimp {

Mesh convert_mesh(const aiMesh& source, bool with_normals, bool with_colors) {
  Mesh mesh;
  mesh.triangles.reserve(source.mNumFaces);
  for (const aiFace& face : std::span(source.mFaces, source.HasFaces() ? source.mNumFaces : 0)) {
    if (face.mNumIndices == 3) {
      mesh.triangles.emplace_back(face.mIndices[0], face.mIndices[1], face.mIndices[2]);
    }
  }
  if (mesh.triangles.empty()) return mesh;

  const auto for_each_attribute = [&](auto visit) {
    const auto visit_present = [&](auto& values, const auto* from) {
      if (from != nullptr) visit(values, from);
    };
    visit_present(mesh.positions, source.mVertices);
    if (with_normals) visit_present(mesh.normals, source.mNormals);
    if (with_colors) visit_present(mesh.colors, source.mColors[0]);
    for (const int set : {0, 1}) visit_present(mesh.uvs[set], source.mTextureCoords[set]);
  };
  std::vector<meshopt_Stream> streams;
  for_each_attribute([&](auto& values, const auto* from) {
    streams.push_back({from, sizeof(values[0]), sizeof(*from)});
  });
  auto* indices = &mesh.triangles[0].x;
  const size_t corners = 3 * mesh.triangles.size();
  std::vector<unsigned> remap(source.mNumVertices);
  const size_t vertices = meshopt_generateVertexRemapMulti(
      remap.data(), indices, corners, remap.size(), streams.data(), streams.size());
  meshopt_remapIndexBuffer(indices, indices, corners, remap.data());
  for_each_attribute([&]<class T>(std::vector<T>& values, const auto* from) {
    values.resize(vertices);
    for (size_t i = 0; i < remap.size(); ++i) {
      if (remap[i] == ~0U) continue;
      for (int k = 0; k < T::length(); ++k) values[remap[i]][k] = from[i][k];
    }
  });

  for (auto& uvs : mesh.uvs) {
    for (Vec2& uv : uvs) uv.y = 1 - uv.y;
  }
  for (Vec4& color : mesh.colors) color = glm::convertSRGBToLinear(clamp(color, 0.F, 1.F));
  return mesh;
}

}  // namespace splatlight::importer::assimp
