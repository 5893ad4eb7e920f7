#include "importer/meshes/weld.h"

#include <meshoptimizer.h>

#include "importer/protocol/channel.h"

namespace splatlight::importer {

void weld(Mesh& mesh) {
  if (mesh.triangles.empty()) return void(mesh = {});
  std::vector<meshopt_Stream> streams;
  for_each_vertex_array(mesh, [&]<class T>(const std::vector<T>& values) {
    if (!values.empty()) streams.push_back({values.data(), sizeof(T), sizeof(T)});
  });
  auto* indices = &mesh.triangles[0].x;
  const size_t corners = 3 * mesh.triangles.size();
  std::vector<unsigned> remap(mesh.positions.size());
  const size_t kept = meshopt_generateVertexRemapMulti(remap.data(), indices, corners, remap.size(),
                                                       streams.data(), streams.size());
  meshopt_remapIndexBuffer(indices, indices, corners, remap.data());
  for_each_vertex_array(mesh, [&]<class T>(std::vector<T>& values) {
    if (values.empty()) return;
    std::vector<T> welded(kept);
    meshopt_remapVertexBuffer(welded.data(), values.data(), values.size(), sizeof(T), remap.data());
    values = std::move(welded);
  });
}

}  // namespace splatlight::importer
