// The scene message, as programs send it.
#include <cstring>
#include <numeric>

#include "importer/formats.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace {

template <class Element, class Number>
std::vector<Element> grouped(const google::protobuf::RepeatedField<Number>& numbers,
                             std::string_view field, size_t mesh) {
  if (numbers.size() % Element::length() != 0) {
    fail("mesh {}: {} has {} numbers, which is no multiple of {}", mesh, field, numbers.size(),
         Element::length());
  }
  const auto* first = reinterpret_cast<const Element*>(numbers.data());
  return {first, first + numbers.size() / Element::length()};
}

Mesh mesh_from_message(v1::Mesh message, size_t index) {
  if (message.indices().empty()) {
    if (message.positions_size() % 9 != 0) {
      fail("mesh {} has no indices, so its positions must be a multiple of 3 vertices", index);
    }
    auto& indices = *message.mutable_indices();
    indices.Resize(message.positions_size() / 3, 0);
    std::iota(indices.begin(), indices.end(), 0);
  }
  return {.positions = grouped<Vec3>(message.positions(), "positions", index),
          .triangles = grouped<glm::uvec3>(message.indices(), "indices", index),
          .normals = grouped<Vec3>(message.normals(), "normals", index),
          .tangents = grouped<Vec4>(message.tangents(), "tangents", index),
          .uvs = {grouped<Vec2>(message.uvs(), "uvs", index),
                  grouped<Vec2>(message.second_uvs(), "second_uvs", index)},
          .colors = grouped<Vec4>(message.colors(), "colors", index)};
}

ImageRecipe image_recipe(const v1::Image& image, size_t index, Files& files) {
  if (!image.has_pixels()) {
    const File file = image.has_file() ? files.dispensable(image.file())
                                       : File{std::to_string(index), image.encoded()};
    return [file](Decoder& decoder) { return decoder.texture(file); };
  }
  const v1::Image::Pixels& pixels = image.pixels();
  const size_t bytes = pixels.rgba().size();
  if (bytes == 0 || bytes % 4 != 0 || bytes / 4 != uint64_t{pixels.width()} * pixels.height()) {
    fail("image {} has {} bytes for {}x{} pixels", index, bytes, pixels.width(), pixels.height());
  }
  return [&pixels](Decoder&) {
    Texels texels = Texels::allocate(pixels.width(), pixels.height());
    std::memcpy(texels.memory.get(), pixels.rgba().data(), pixels.rgba().size());
    return texels;
  };
}

void add_geometry(v1::Scene& scene, Output& output) {
  for (int i = 0; i < scene.meshes_size(); ++i) {
    v1::Mesh& mesh = *scene.mutable_meshes(i);
    const std::string name = mesh.name();
    const auto material = mesh.has_material() ? std::optional(mesh.material()) : std::nullopt;
    output.add_mesh(mesh_from_message(std::move(mesh), i), name, material);
    if (scene.instances().empty()) output.add_instance(i, glm::dmat4(1), 0);
  }
  for (const v1::Instance& instance : scene.instances()) output.add_instance(instance);
}

}  // namespace

void read_splatscene(const File& main, Files& files, Output& output) {
  v1::Scene& scene = output.scene();
  if (main.bytes->size() > INT_MAX) {
    throw LimitExceeded(
        fmt::format("a message of {} bytes; the limit is {}", main.bytes->size(), INT_MAX));
  }
  if (!scene.ParseFromArray(main.bytes->data(), static_cast<int>(main.bytes->size()))) {
    fail("damaged, or not a splatlight.v1.Scene message");
  }
  std::vector<ImageRecipe> images;
  for (const v1::Image& image : scene.images()) {
    images.push_back(image_recipe(image, images.size(), files));
  }
  files.check_complete();
  output.add_images_during(images, [&] { add_geometry(scene, output); });
  scene.clear_images();
  scene.clear_meshes();
  scene.clear_instances();
}

}  // namespace splatlight::importer
