#include "importer/assimp/mesh.h"

#include <span>

#include "importer/meshes/triangulate.h"
#include "importer/text.h"

namespace splatlight::importer::assimp {

Mesh convert_mesh(const aiMesh& source, Output& output) {
  Mesh mesh;
  const auto copy = [&]<class T>(std::vector<T>& values, const auto* from) {
    if (from != nullptr) values.resize(source.mNumVertices);
    for (size_t i = 0; i < values.size(); ++i) {
      for (int k = 0; k < T::length(); ++k) values[i][k] = from[i][k];
    }
  };
  copy(mesh.positions, source.mVertices);
  copy(mesh.normals, source.mNormals);
  copy(mesh.colors, source.mColors[0]);
  for (const int set : {0, 1}) copy(mesh.uvs[set], source.mTextureCoords[set]);
  for (const aiFace& face : std::span(source.mFaces, source.HasFaces() ? source.mNumFaces : 0)) {
    const std::span<const uint32_t> indices(face.mIndices, face.mNumIndices);
    for (const uint32_t index : indices) {
      if (index >= mesh.positions.size()) fail("the vertex index {} is out of range", index);
    }
    if (indices.empty()) fail("a face has no vertices: the file is damaged or truncated");
    if (indices.size() < 3) output.warn("points and lines are left out");
    triangulate(mesh.positions, indices, mesh.triangles);
  }
  if (source.HasBones() || source.mNumAnimMeshes > 0) {
    output.warn("skins and blend shapes are left out: meshes are shown undeformed");
  }
  return mesh;
}

}  // namespace splatlight::importer::assimp
