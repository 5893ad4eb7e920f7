#include "importer/meshes/tangents.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "importer/protocol/channel.h"

namespace splatlight::importer {
namespace {

constexpr uint32_t kNone = ~0U;

/// Corners are counted through all triangles.
uint32_t next(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

bool is_sound(const Mesh& mesh) {
  const size_t vertices = mesh.positions.size();
  bool sound = std::ranges::all_of(mesh.triangles, [&](glm::uvec3 t) {
    return std::max({t.x, t.y, t.z}) < vertices;
  });
  for_each_vertex_array(
      mesh, [&](auto& values) { sound &= values.empty() || values.size() == vertices; });
  return sound;
}

/// For each corner, a number that it shares with those of the same position, normal and UV.
std::vector<uint32_t> places_of(const Mesh& mesh, const std::vector<Vec2>& uvs) {
  std::vector<std::array<float, 8>> keys;
  keys.reserve(uvs.size());
  for (size_t i = 0; i < uvs.size(); ++i) {
    const Vec3 p = mesh.positions[i];
    const Vec3 n = mesh.normals[i];
    keys.push_back({p.x, p.y, p.z, n.x, n.y, n.z, uvs[i].x, uvs[i].y});
    for (float& number : keys.back()) number += 0.F;  // Bytes are compared, and -0 is 0.
  }
  std::vector<uint32_t> places(3 * mesh.triangles.size());
  meshopt_generateShadowIndexBuffer(places.data(), &mesh.triangles[0].x, places.size(), keys.data(),
                                    keys.size(), sizeof(keys[0]), sizeof(keys[0]));
  return places;
}

/// The way in which u grows on each triangle. w is 1, -1 if the map is mirrored, or 0 if the
/// triangle has no area in space or on the map.
std::vector<Vec4> face_tangents(const Mesh& mesh, const std::vector<Vec2>& uvs,
                                glm::dmat2 transform) {
  std::vector<Vec4> tangents;
  tangents.reserve(mesh.triangles.size());
  for (const glm::uvec3 t : mesh.triangles) {
    const glm::dvec3 first = mesh.positions[t.y] - mesh.positions[t.x];
    const glm::dvec3 second = mesh.positions[t.z] - mesh.positions[t.x];
    const glm::dmat2 steps = transform * glm::dmat2(uvs[t.y] - uvs[t.x], uvs[t.z] - uvs[t.x]);
    const double area = determinant(steps);
    const glm::dvec3 along = (first * steps[1].y - second * steps[0].y) / area;
    const bool counts = std::isnormal(dot(along, along)) && cross(first, second) != glm::dvec3(0);
    // The map's green points against v.
    tangents.push_back(counts ? Vec4(normalize(along), area < 0 ? 1 : -1) : Vec4(0));
  }
  return tangents;
}

/// The corners at which edges start, in such an order that those of one edge are neighbours.
std::vector<uint32_t> sort_by_edge(const std::vector<uint32_t>& places, size_t vertices) {
  const auto edge = [&](uint32_t corner) {
    return std::minmax(places[corner], places[next(corner)]);
  };
  // By counting, and then within each vertex's few edges.
  std::vector<uint32_t> starts(vertices + 1);
  for (uint32_t corner = 0; corner < places.size(); ++corner) ++starts[edge(corner).first];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> corners(places.size());
  for (uint32_t corner = 0; corner < places.size(); ++corner)
    corners[--starts[edge(corner).first]] = corner;
  for (size_t i = 0; i < vertices; ++i) {
    std::ranges::sort(corners.begin() + starts[i], corners.begin() + starts[i + 1], {},
                      [&](uint32_t corner) { return edge(corner).second; });
  }
  return corners;
}

/// For each corner, one that stands for its fan: the corners at one place that can be reached over
/// shared edges, without a change of mirroring. A corner that does not count joins any fan there.
std::vector<uint32_t> fans_of(const std::vector<uint32_t>& places, const std::vector<Vec4>& faces,
                              size_t vertices) {
  std::vector<uint32_t> fans(places.size());
  std::iota(fans.begin(), fans.end(), 0);
  const auto root = [&](uint32_t corner) {
    while (fans[corner] != corner) corner = fans[corner] = fans[fans[corner]];
    return corner;
  };
  std::vector<uint32_t> any_corner(vertices, kNone);
  uint32_t last = kNone;
  for (const uint32_t b : sort_by_edge(places, vertices)) {
    if (faces[b / 3].w == 0) continue;
    any_corner[places[b]] = b;
    const uint32_t a = std::exchange(last, b);
    if (a == kNone || places[a] != places[next(b)] || places[b] != places[next(a)] ||
        faces[a / 3].w != faces[b / 3].w) {
      continue;
    }
    fans[root(a)] = root(next(b));
    fans[root(b)] = root(next(a));
  }
  for (uint32_t corner = 0; corner < places.size(); ++corner) {
    const uint32_t other = any_corner[places[corner]];
    fans[corner] = root(faces[corner / 3].w == 0 && other != kNone ? other : corner);
  }
  return fans;
}

/// Gives each fan vertices of its own, and returns the fan of each vertex.
std::vector<uint32_t> part_fans(const std::vector<uint32_t>& fans, Mesh& mesh) {
  std::vector<uint32_t> owners(mesh.positions.size(), kNone);
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> copies;
  for (size_t corner = 0; corner < fans.size(); ++corner) {
    uint32_t& vertex = mesh.triangles[corner / 3][corner % 3];
    if (owners[vertex] == kNone) owners[vertex] = fans[corner];
    if (owners[vertex] == fans[corner]) continue;
    const auto [copy, is_new] = copies.try_emplace({vertex, fans[corner]}, owners.size());
    if (is_new) {
      owners.push_back(fans[corner]);
      for_each_vertex_array(mesh, [&](auto& values) {
        if (!values.empty()) values.push_back(values[vertex]);
      });
    }
    vertex = copy->second;
  }
  return owners;
}

}  // namespace

void add_tangents(Mesh& mesh, const v1::Texture& normal_map) {
  const std::vector<Vec2>& uvs = mesh.uvs[normal_map.uv_set() == 1];
  if (!mesh.tangents.empty() || mesh.triangles.empty() || mesh.normals.empty() || uvs.empty() ||
      !is_sound(mesh)) {
    return;
  }
  const auto& transform = normal_map.transform();
  const std::vector<Vec4> faces = face_tangents(
      mesh, uvs, transform.size() == 6 ? glm::make_mat2(transform.data()) : glm::mat2(1));
  const std::vector<uint32_t> fans = fans_of(places_of(mesh, uvs), faces, uvs.size());
  const std::vector<uint32_t> owners = part_fans(fans, mesh);

  // Faces count by their angle at the vertex, all as seen along its normal.
  const std::span<const uint32_t> indices(&mesh.triangles[0].x, fans.size());
  std::vector<Vec3> sums(owners.size(), Vec3(0));
  for (uint32_t corner = 0; corner < fans.size(); ++corner) {
    const Vec3 normal = unit_or(mesh.normals[indices[corner]], Vec3(0));
    const auto flat = [&](Vec3 v) { return unit_or(v - normal * dot(v, normal), Vec3(0)); };
    const auto edge = [&](uint32_t to) {
      return flat(mesh.positions[indices[to]] - mesh.positions[indices[corner]]);
    };
    const float cosine = dot(edge(next(corner)), edge(next(next(corner))));
    sums[indices[fans[corner]]] +=
        flat(faces[corner / 3]) * std::acos(std::clamp(cosine, -1.F, 1.F));
  }
  mesh.tangents.reserve(owners.size());
  for (const uint32_t fan : owners) {
    mesh.tangents.push_back(
        fan == kNone ? Vec4(0) : Vec4(unit_or(sums[indices[fan]], Vec3(0)), faces[fan / 3].w));
  }
}

}  // namespace splatlight::importer
