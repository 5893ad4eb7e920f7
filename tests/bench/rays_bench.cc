// Races splat rays against Embree's triangles and oriented discs, on one thread and the same rays.
// Usage: rays_bench SCENE.glb
#include <benchmark/benchmark.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <fstream>
#include <iostream>
#include <sstream>

#include "core/scene/scene.h"
#include "core/splats/geometry/cast.h"
#include "core/splats/simplify.h"
#include "core/splats/splat_set.h"
#include "server/loading/load.h"

namespace splatlight {
namespace {

constexpr size_t kBatch = 256;

class EmbreeDiscs {
 public:
  explicit EmbreeDiscs(std::span<const Splat> splats) {
    RTCGeometry discs = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_ORIENTED_DISC_POINT);
    auto* points = static_cast<Vec4*>(rtcSetNewGeometryBuffer(
        discs, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, sizeof(Vec4), splats.size()));
    auto* normals = static_cast<Vec3*>(rtcSetNewGeometryBuffer(
        discs, RTC_BUFFER_TYPE_NORMAL, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3), splats.size()));
    for (const Splat& splat : splats) {
      *points++ = {splat.centre, splat.radius};
      *normals++ = splat.normal;
    }
    rtcCommitGeometry(discs);
    rtcAttachGeometry(scene_, discs);
    rtcReleaseGeometry(discs);
    rtcCommitScene(scene_);
  }
  ~EmbreeDiscs() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  [[nodiscard]] float distance(const Ray& ray) const {
    const auto [o, d] = ray;
    RTCRayHit query{.ray = {o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, kInfinity, ~0U, 0, 0}, .hit = {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_, &context, &query);
#endif
    return query.ray.tfar;
  }

 private:
  RTCDevice device_ = rtcNewDevice(nullptr);
  RTCScene scene_ = rtcNewScene(device_);
};

void add_race(const char* name, std::span<const Segment> rays, auto trace) {
  benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
    for (auto _ : state) {
      for (size_t i = 0; i + kBatch <= rays.size(); i += kBatch) trace(rays.subspan(i, kBatch));
    }
    state.SetItemsProcessed(state.iterations() * int64_t(rays.size()));
  })->Unit(benchmark::kMillisecond);
}

void race(const char* path) {
  std::stringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  server::LoadedScene loaded =
      server::load_scene({path, std::make_shared<std::string>(bytes.str())}, {}, false, {});
  const Scene scene(std::make_shared<Model>(std::move(loaded.model)), {});
  std::vector views{loaded.cameras.at(0).camera};
  const auto set = simplify(scene, views, {}).set->geometry;
  const EmbreeDiscs discs(set->splats);

  std::vector<Segment> rays;
  for (const FirstRay& ray : cast_rays(scene, views, 300'000, 99).rays) {
    if (ray.kind == FirstRay::Kind::kBounce) rays.push_back({ray.ray});
  }
  std::vector<SplatHit> on_splats(kBatch);
  add_race("splats", rays, [&](auto batch) { set->tree.trace(batch, on_splats, Pick::kOwner); });
  add_race("embree_triangles", rays, [&](auto batch) {
    for (const Segment& segment : batch)
      benchmark::DoNotOptimize(scene.tracer().intersect(segment));
  });
  add_race("embree_discs", rays, [&](auto batch) {
    for (const Segment& segment : batch) benchmark::DoNotOptimize(discs.distance(segment.ray));
  });
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace splatlight

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::cerr << "usage: rays_bench SCENE.glb\n";
    return 2;
  }
  splatlight::race(argv[1]);
}
