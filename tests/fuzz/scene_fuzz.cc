// Whatever scene message the assembler accepts keeps the promises that core relies on.
// Links: splatlight_loading
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>
#include <glm/matrix.hpp>

#include "importer/protocol/channel.h"
#include "server/errors.h"
#include "server/loading/assembler.h"

namespace splatlight::server {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

double some_number(FuzzedDataProvider& input) {
  if (input.ConsumeBool()) return input.ConsumeFloatingPointInRange(-2.0, 2.0);
  return input.PickValueInArray<double>({0, 1, -1, 1e-30, 1e-9, 90, 1e11, 1e38, INFINITY, NAN});
}

/// Sets fields at random, since random bytes are seldom a message.
void fill(Message& message, FuzzedDataProvider& input) {
  const auto* type = message.GetDescriptor();
  const auto* fields = message.GetReflection();
  while (const int choice = input.ConsumeIntegralInRange(0, type->field_count())) {
    const FieldDescriptor* field = type->field(choice - 1);
    const bool is_list = field->is_repeated();
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      fill(
          is_list ? *fields->AddMessage(&message, field) : *fields->MutableMessage(&message, field),
          input);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE && is_list) {
      // A whole transform, which is mostly the identity.
      for (int i = 0; i < 16; ++i) {
        fields->AddDouble(&message, field, input.ConsumeBool() ? some_number(input) : i % 5 == 0);
      }
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
      fields->SetDouble(&message, field, some_number(input));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_FLOAT) {
      (fields->*(is_list ? &google::protobuf::Reflection::AddFloat
                         : &google::protobuf::Reflection::SetFloat))(&message, field,
                                                                     some_number(input));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32 && !is_list) {
      fields->SetUInt32(&message, field, input.ConsumeIntegralInRange(-1, 3));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
      fields->SetEnumValue(&message, field, input.ConsumeIntegralInRange(-1, 3));
    }
  }
}

template <class T>
void fill(std::vector<T>& values, FuzzedDataProvider& input) {
  values.resize(input.ConsumeIntegralInRange(0, 4));
  for (T& value : values) {
    for (int k = 0; k < T::length(); ++k) {
      value[k] =
          std::is_same_v<T, glm::uvec3> ? input.ConsumeIntegralInRange(0, 4) : some_number(input);
    }
  }
}

void expect(bool promise) {
  if (!promise) std::abort();
}

bool is_finite(auto vector) { return !any(isnan(vector)) && !any(isinf(vector)); }

void check(const ModelDescription& model) {
  for (const Mesh& mesh : model.meshes) {
    expect(mesh.material < model.materials.size());
    for (const glm::uvec3 t : mesh.triangles)
      expect(std::max({t.x, t.y, t.z}) < mesh.positions.size());
    importer::for_each_vertex_array(mesh, [&](const auto& values) {
      expect(values.empty() || values.size() == mesh.positions.size());
      for (const auto value : values) expect(is_finite(value));
    });
  }
  for (const Instance& instance : model.instances) {
    const glm::mat4 inverse = glm::inverse(glm::mat4(glm::mat3(instance.transform)));
    expect(instance.mesh < model.meshes.size() && instance.object_id != 0);
    for (int i = 0; i < 3; ++i) expect(is_finite(inverse[i]));
  }
  for (const Material& m : model.materials) {
    expect(is_finite(m.emission) && m.base_color == clamp(m.base_color, 0.F, 1.F));
    expect(m.ior >= 1 && m.roughness >= 0 && m.attenuation_distance > 0);
    expect(m.normal_texture.image < std::ssize(model.images) && m.normal_texture.uv_set < 2);
  }
  for (const PunctualLight& light : model.lights) {
    expect(is_finite(light.intensity) && std::abs(length(light.direction) - 1) < 1e-3F);
    expect(light.range > 0 && light.inner_cone < light.outer_cone);
  }
}

void assemble(FuzzedDataProvider& input) {
  SceneAssembler assembler({.instances = 8});
  if (input.ConsumeBool()) assembler.add_image(input.ConsumeBool(), {1, 1, {1, 2, 3, 4}});
  for (int i = input.ConsumeIntegralInRange(0, 2); i > 0; --i) {
    Mesh mesh;
    importer::for_each_array(mesh, [&](auto& values) { fill(values, input); });
    assembler.add_mesh(std::move(mesh), "", input.ConsumeBool() ? std::optional(1U) : std::nullopt);
  }
  v1::Scene part;
  fill(part, input);
  assembler.add(part);
  const LoadedScene scene = std::move(assembler).finish();
  check(scene.model);
  for (const auto& [name, camera] : scene.cameras) {
    expect(camera.fov > 0 && camera.fov < kPi && std::abs(length(camera.up) - 1) < 1e-3F);
    expect(is_finite(normalize(Vec3(camera.target - camera.position))));
  }
}

}  // namespace
}  // namespace splatlight::server

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzedDataProvider input(data, size);
  try {
    splatlight::server::assemble(input);
  } catch (const splatlight::BadInput&) {
  } catch (const splatlight::LimitExceeded&) {
  }
  return 0;
}
