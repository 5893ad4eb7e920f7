#include "core/splats/export.h"

#include <fmt/format.h>

#include "core/math/warp.h"
#include "core/scene/scene.h"
#include "core/splats/splat_set.h"

namespace splatlight {
namespace {

/// Hands a sink large pieces.
class Writer {
 public:
  explicit Writer(const ByteSink& sink) : sink_(sink) {}

  void text(std::string_view bytes) {
    buffer_ += bytes;
    if (buffer_.size() >= kPiece) flush();
  }
  /// Every platform that core builds for is little-endian.
  void binary(const auto&... values) {
    (text({reinterpret_cast<const char*>(&values), sizeof(values)}), ...);
  }
  void flush() {
    if (!buffer_.empty()) sink_(buffer_);
    buffer_.clear();
  }

 private:
  static constexpr size_t kPiece = size_t{1} << 19;
  const ByteSink& sink_;
  std::string buffer_;
};

constexpr uint32_t kCorners = 12;

Vec3 corner_of(const Splat& splat, uint32_t corner) {
  const Vec3 outward = Basis(splat.normal).to_world({unit_circle(float(corner) / kCorners), 0});
  return splat.centre + outward * splat.extent(outward);
}

/// Positions, colours and indices follow each other in one buffer.
std::string describe_mesh(size_t vertices, size_t indices, const Box& box, WorldPoint origin) {
  const size_t attribute = vertices * sizeof(Vec3);
  return fmt::format(
      R"({{"asset":{{"version":"2.0","generator":"Splatlight"}},)"
      R"("extensionsUsed":["KHR_materials_unlit"],"scene":0,"scenes":[{{"nodes":[0]}}],)"
      R"("nodes":[{{"name":"splats","mesh":0,"translation":[{0},{1},{2}]}}],)"
      R"("materials":[{{"name":"light","extensions":{{"KHR_materials_unlit":{{}}}}}}],)"
      R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"COLOR_0":1}},)"
      R"("indices":2,"material":0}}]}}],"accessors":[)"
      R"({{"bufferView":0,"componentType":5126,"type":"VEC3","count":{3},)"
      R"("min":[{4},{5},{6}],"max":[{7},{8},{9}]}},)"
      R"({{"bufferView":1,"componentType":5126,"type":"VEC3","count":{3}}},)"
      R"({{"bufferView":2,"componentType":5125,"type":"SCALAR","count":{10}}}],"bufferViews":[)"
      R"({{"buffer":0,"byteLength":{11}}},{{"buffer":0,"byteOffset":{11},"byteLength":{11}}},)"
      R"({{"buffer":0,"byteOffset":{12},"byteLength":{13}}}],"buffers":[{{"byteLength":{14}}}]}})",
      origin.x, origin.y, origin.z, vertices, box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
      box.max.z, indices, attribute, 2 * attribute, 4 * indices, 2 * attribute + 4 * indices);
}

}  // namespace

void export_splats_ply(const Scene& scene, const SplatSet& set, const ByteSink& sink) {
  constexpr std::array kShapes{"disc", "ellipse", "clipped"};
  Writer out(sink);
  out.text(
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment shape {}\nelement vertex {}\n",
                  kShapes[size_t(set.geometry->tree.shape())], set.geometry->splats.size()));
  for (const char* name : {"x",         "y",       "z",          "nx",
                           "ny",        "nz",      "radius",     "fitted_radius",
                           "tolerance", "edge0_x", "edge0_y",    "edge0_z",
                           "edge1_x",   "edge1_y", "edge1_z",    "edge2_x",
                           "edge2_y",   "edge2_z", "radiance_r", "radiance_g",
                           "radiance_b"}) {
    out.text(fmt::format("property float {}\n", name));
  }
  out.text("end_header\n");
  for (size_t i = 0; const Splat& splat : set.geometry->splats) {
    out.binary(Vec3(WorldPoint(splat.centre) + scene.model().origin()), splat.normal, splat.radius,
               splat.fitted_radius, splat.tolerance(), splat.edges, set.lighting->lights[i++].mean);
  }
  out.flush();
}

void export_splats_glb(const Scene& scene, const SplatSet& set, float exposure,
                       const ByteSink& sink) {
  const size_t vertices = set.geometry->splats.size() * kCorners;
  const size_t indices = set.geometry->splats.size() * (kCorners - 2) * 3;
  Box box;
  for (const Splat& splat : set.geometry->splats) {
    for (uint32_t corner = 0; corner < kCorners; ++corner) box.add(corner_of(splat, corner));
  }
  std::string json = set.geometry->splats.empty()
                         ? R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{}]})"
                         : describe_mesh(vertices, indices, box, scene.model().origin());
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const size_t data = 2 * vertices * sizeof(Vec3) + 4 * indices;

  Writer out(sink);
  out.text("glTF");
  out.binary(uint32_t{2}, uint32_t(28 + json.size() + data), uint32_t(json.size()));
  out.text("JSON" + json);
  out.binary(uint32_t(data), std::array{'B', 'I', 'N', '\0'});
  for (const Splat& splat : set.geometry->splats) {
    for (uint32_t corner = 0; corner < kCorners; ++corner) out.binary(corner_of(splat, corner));
  }
  for (size_t i = 0; i < vertices; ++i) {
    out.binary(min(set.lighting->lights[i / kCorners].mean * exposure, 1.F));
  }
  for (uint32_t first = 0; first < vertices; first += kCorners) {
    for (uint32_t i = 1; i + 1 < kCorners; ++i) out.binary(first, first + i, first + i + 1);
  }
  out.flush();
}

void export_rays_csv(const Scene& scene, std::span<const FirstRay> rays, const ByteSink& sink) {
  constexpr std::array kKinds{"camera", "bounce", "shadow"};
  Writer out(sink);
  out.text("ox,oy,oz,dx,dy,dz,t,kind\n");
  for (const auto& [ray, t, kind] : rays) {
    const WorldPoint origin = WorldPoint(ray.origin) + scene.model().origin();
    out.text(fmt::format("{:.9g},{:.9g},{:.9g},{:.9g},{:.9g},{:.9g},{:.9g},{}\n", origin.x,
                         origin.y, origin.z, ray.direction.x, ray.direction.y, ray.direction.z, t,
                         kKinds[size_t(kind)]));
  }
  out.flush();
}

}  // namespace splatlight
