#include "core/scene/model.h"

#include <malloc.h>

#include "core/devices/cpu/embree_tracer.h"

namespace splatlight {
namespace {

std::unique_ptr<const Tracer> make_tracer(const Geometry& geometry, const Materials& materials,
                                          const Control& control) {
  // The description's arrays are free by now, and would count beside the tree at its largest.
  malloc_trim(0);
  std::vector<bool> see_through;
  for (const MaterialFactors& material : materials.factors()) {
    see_through.push_back(has(material.flags, material_flag::kSeeThrough));
  }
  return make_embree_tracer(geometry.view(), see_through, control);
}

}  // namespace

Model::Model(ModelDescription description, const Control& control)
    : geometry(std::make_shared<Geometry>(std::move(description.meshes),
                                          std::move(description.instances), control)),
      materials(std::make_shared<Materials>(
          description.materials, std::make_shared<Images>(std::move(description.images)))),
      tracer(make_tracer(*geometry, *materials, control)),
      lights(std::make_shared<Lights>(*geometry, *materials, description.lights)) {}

size_t Model::estimate_bytes(const ModelDescription& description) {
  constexpr size_t kPerTriangle = 110;  // Embree's tree, and its work space while it builds.
  constexpr size_t kPerInstance = 600;
  size_t bytes = Geometry::estimate_bytes(description.meshes, description.instances.size()) +
                 2 * bytes_of(description.materials) + description.instances.size() * kPerInstance;
  for (const Mesh& mesh : description.meshes) bytes += mesh.triangles.size() * kPerTriangle;
  size_t largest_image = 0;
  for (const Image& image : description.images) {
    bytes += image.rgba.size();
    largest_image = std::max(largest_image, image.rgba.size());
  }
  size_t lamps = description.lights.size();
  for (const Instance& instance : description.instances) {
    const Mesh& mesh = description.meshes[instance.mesh];
    if (has(flags_of(description.materials[mesh.material]), material_flag::kEmissive))
      lamps += mesh.triangles.size();
  }
  return bytes + largest_image + Lights::estimate_bytes(lamps);
}

size_t Model::bytes() const {
  return geometry->bytes() + materials->bytes() + tracer->bytes() + lights->bytes();
}

uint64_t Model::triangle_count() const {
  uint64_t count = 0;
  for (const PlacedMesh& mesh : geometry->meshes()) count += mesh.triangle_count;
  return count;
}

}  // namespace splatlight
