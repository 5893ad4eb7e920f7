#include "core/scene/model.h"

#include <glm/matrix.hpp>

#include "core/base/parallel.h"
#include "core/scene/materials/surface.h"

namespace splatlight {
namespace {

size_t description_bytes(const ModelDescription& description) {
  size_t bytes = bytes_of(description.instances) + bytes_of(description.materials);
  for (const Image& image : description.images) bytes += bytes_of(image.rgba);
  for (const Mesh& mesh : description.meshes) {
    bytes += bytes_of(mesh.positions) + bytes_of(mesh.triangles) + bytes_of(mesh.normals) +
             bytes_of(mesh.tangents) + bytes_of(mesh.uvs[0]) + bytes_of(mesh.uvs[1]) +
             bytes_of(mesh.colors);
  }
  return bytes;
}

WorldBox transformed_bounds(std::span<const Vec3> points, const glm::dmat4& transform) {
  WorldBox bounds;
  for (const Vec3 point : points) bounds.add(WorldPoint(transform * glm::dvec4(point, 1)));
  return bounds;
}

/// The points that decide a mesh's bounds. If measuring every vertex of every instance would take
/// long, the corners of the mesh's box stand in for them.
std::vector<Vec3> outline_points(const Mesh& mesh, size_t uses) {
  std::vector<bool> used(mesh.positions.size());
  for (const glm::uvec3 corners : mesh.triangles) {
    used[corners.x] = used[corners.y] = used[corners.z] = true;
  }
  std::vector<Vec3> points;
  Box box;
  for (size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    points.push_back(mesh.positions[i]);
    box.add(mesh.positions[i]);
  }
  if (uses == 1 || points.size() * uses < 20'000'000) return points;
  points.clear();
  for (int i = 0; i < 8; ++i) {
    points.push_back(mix(box.min, box.max, glm::bvec3(i & 1, i & 2, i & 4)));
  }
  return points;
}

/// Zero, unless most of the model lies far from it for its size. Meshes count by their triangles,
/// so that a vast plain ground does not decide.
WorldPoint choose_origin(const ModelDescription& description, std::span<const WorldBox> boxes) {
  const auto weight = [&](size_t i) {
    return double(description.meshes[description.instances[i].mesh].triangles.size());
  };
  WorldPoint centre(0);
  double total = 0;
  for (size_t i = 0; i < boxes.size(); ++i) {
    centre += weight(i) * boxes[i].centre();
    total += weight(i);
  }
  if (total == 0) return WorldPoint(0);
  centre /= total;
  double log_size = 0;
  for (size_t i = 0; i < boxes.size(); ++i) {
    const double size = distance(boxes[i].centre(), centre) + length(boxes[i].size()) / 2;
    log_size += weight(i) / total * std::log(size + 1e-30);
  }
  return length(centre) > 16 * std::exp(log_size) ? centre : WorldPoint(0);
}

void bake(Mesh& mesh, const glm::dmat4& transform, const Placement& placement) {
  if (transform == glm::dmat4(1)) return;
  for (Vec3& position : mesh.positions) position = Vec3(transform * glm::dvec4(position, 1));
  for (Vec3& normal : mesh.normals) normal = unit_or(placement.normal_transform * normal, Vec3(0));
  for (Vec4& tangent : mesh.tangents) {
    tangent = {unit_or(glm::mat3(placement.transform) * Vec3(tangent), Vec3(0)),
               tangent.w * placement.handedness};
  }
  if (placement.handedness > 0) return;
  for (glm::uvec3& corners : mesh.triangles) std::swap(corners.y, corners.z);
}

}  // namespace

Model::Model(ModelDescription description, const Control& control)
    : description_(std::move(description)),
      placements_(place(control)),
      triangles_(placements_, control),
      lamps_(placements_, description_.images, description_.lights, origin_),
      suns_(description_.lights) {}

std::vector<Placement> Model::place(const Control& control) {
  std::vector<Mesh>& meshes = description_.meshes;
  std::vector<Instance>& instances = description_.instances;
  std::erase_if(instances, [&](const Instance& it) { return meshes[it.mesh].triangles.empty(); });
  std::vector<std::vector<size_t>> uses(meshes.size());
  for (size_t i = 0; i < instances.size(); ++i) uses[instances[i].mesh].push_back(i);

  std::vector<WorldBox> boxes(instances.size());
  for_ranges(meshes.size(), 1, control, {}, [&](size_t mesh, size_t) {
    const std::vector<Vec3> points = outline_points(meshes[mesh], uses[mesh].size());
    for (const size_t i : uses[mesh]) boxes[i] = transformed_bounds(points, instances[i].transform);
    meshes[mesh].positions.reserve(meshes[mesh].positions.size() + 1);
    meshes[mesh].positions.emplace_back(0);
  });
  for (const WorldBox& box : boxes) bounds_.add(box);
  origin_ = choose_origin(description_, boxes);

  std::vector<Placement> placements(instances.size());
  for_ranges(instances.size(), 8, control, {}, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      Mesh& mesh = meshes[instances[i].mesh];
      const Material& material = description_.materials[mesh.material];
      glm::dmat4 transform = instances[i].transform;
      transform[3] -= glm::dvec4(origin_, 0);
      const glm::dmat3 linear(transform);
      Placement& placement = placements[i];
      placement = {.mesh = &mesh,
                   .material = &material,
                   .see_through = is_see_through(material),
                   .instanced = uses[instances[i].mesh].size() > 1,
                   .transform = glm::mat4x3(glm::mat4(transform)),
                   .normal_transform = glm::mat3(transpose(inverse(linear))),
                   .handedness = determinant(linear) < 0 ? -1.F : 1.F,
                   .object_id = instances[i].object_id};
      if (placement.instanced) continue;
      bake(mesh, transform, placement);
      placement.handedness = 1;
    }
  });
  return placements;
}

size_t Model::estimate_bytes(const ModelDescription& description) {
  constexpr size_t kPerTriangle = 110;  // Embree's tree, and its work space while it builds.
  constexpr size_t kPerInstance = 700;
  size_t triangles = 0;
  size_t lamps = 0;
  for (const Mesh& mesh : description.meshes) triangles += mesh.triangles.size();
  for (const Instance& instance : description.instances) {
    const Mesh& mesh = description.meshes[instance.mesh];
    if (is_emissive(description.materials[mesh.material])) lamps += mesh.triangles.size();
  }
  return description_bytes(description) + triangles * kPerTriangle +
         description.instances.size() * kPerInstance +
         Lamps::estimate_bytes(lamps + description.lights.size());
}

size_t Model::bytes() const {
  return description_bytes(description_) + bytes_of(placements_) + triangles_.bytes() +
         lamps_.bytes();
}

uint64_t Model::triangle_count() const {
  uint64_t count = 0;
  for (const Placement& placement : placements_) count += placement.mesh->triangles.size();
  return count;
}

size_t Model::light_count() const {
  return description_.lights.size() +
         size_t(std::count_if(placements_.begin(), placements_.end(), [](const Placement& it) {
           const Material& material = *it.material;
           // A picture that merely glows, such as a label, is not there to light the scene.
           const bool decal = material.emission_texture && max_of(material.emission) <= 1;
           return is_emissive(material) && !decal;
         }));
}

}  // namespace splatlight
