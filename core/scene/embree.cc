#include "core/scene/embree.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <atomic>
#include <map>
#include <new>
#include <string>

namespace splatlight {
namespace {

constexpr size_t kPacket = 8;

template <auto release>
struct Release {
  void operator()(auto* handle) const { release(handle); }
};
using Device = std::unique_ptr<RTCDeviceTy, Release<rtcReleaseDevice>>;
using SceneHandle = std::unique_ptr<RTCSceneTy, Release<rtcReleaseScene>>;
using Geometry = std::unique_ptr<RTCGeometryTy, Release<rtcReleaseGeometry>>;

void throw_on_error(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_CANCELLED) throw Cancelled();
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) throw std::runtime_error("Embree error " + std::to_string(error));
}

Device make_device() {
  Device device(rtcNewDevice(nullptr));
  throw_on_error(device.get());
  return device;
}

// The calls that differ between Embree 3 and 4.
#if RTC_VERSION_MAJOR >= 4
void query(RTCScene s, RTCRayHit* r) { rtcIntersect1(s, r); }
void query(RTCScene s, RTCRay* r) { rtcOccluded1(s, r); }
void query(RTCScene s, const int* on, RTCRayHit8* r) { rtcIntersect8(on, s, r); }
void query(RTCScene s, const int* on, RTCRay8* r) { rtcOccluded8(on, s, r); }
#else
struct Context : RTCIntersectContext {
  explicit Context(RTCIntersectContextFlags kind = RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT) {
    rtcInitIntersectContext(this);
    flags = kind;
  }
  RTCIntersectContext* get() { return this; }
};
void query(RTCScene s, RTCRayHit* r) { rtcIntersect1(s, Context().get(), r); }
void query(RTCScene s, RTCRay* r) { rtcOccluded1(s, Context().get(), r); }
void query(RTCScene s, const int* on, RTCRayHit8* r) { rtcIntersect8(on, s, Context().get(), r); }
void query(RTCScene s, const int* on, RTCRay8* r) { rtcOccluded8(on, s, Context().get(), r); }
#endif

/// The results of the calling thread's shadow rays, by ray id.
thread_local Occlusion* shadow_results = nullptr;

/// Lets shadow rays through, and notes that they need a closer look.
void note_see_through(const RTCFilterFunctionNArguments* args) {
  for (unsigned lane = 0; lane < args->N; ++lane) {
    if (args->valid[lane] == 0) continue;
    args->valid[lane] = 0;
    shadow_results[RTCRayN_id(args->ray, args->N, lane)] = Occlusion::kSeeThrough;
  }
}

Geometry make_triangles(RTCDevice device, const Placement& placement) {
  const Mesh& mesh = *placement.mesh;
  Geometry geometry(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE));
  rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                             mesh.positions.data(), 0, sizeof(Vec3), mesh.positions.size() - 1);
  rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                             mesh.triangles.data(), 0, sizeof(glm::uvec3), mesh.triangles.size());
  if (placement.see_through) rtcSetGeometryOccludedFilterFunction(geometry.get(), note_see_through);
  rtcCommitGeometry(geometry.get());
  return geometry;
}

Geometry make_instance(RTCDevice device, RTCScene mesh, const Placement& placement) {
  Geometry geometry(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE));
  rtcSetGeometryInstancedScene(geometry.get(), mesh);
  rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
                          &placement.transform);
  rtcCommitGeometry(geometry.get());
  return geometry;
}

void commit(RTCDevice device, RTCScene scene, std::stop_token stop) {
  rtcSetSceneProgressMonitorFunction(
      scene,
      [](void* token, double) { return !static_cast<std::stop_token*>(token)->stop_requested(); },
      &stop);
  rtcCommitScene(scene);
  throw_on_error(device);
}

RTCRay to_embree(const Segment& segment, size_t id = 0) {
  const Vec3 o = segment.ray.origin;
  const Vec3 d = segment.ray.direction;
  return {o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, segment.length, ~0U, unsigned(id), 0};
}

struct alignas(32) Lanes {
  std::array<int, kPacket> on{};
};

/// Fills a packet from `segments`, starting at `first`.
Lanes pack(std::span<const Segment> segments, size_t first, RTCRay8& packet) {
  Lanes lanes;
  for (size_t lane = 0; lane < kPacket; ++lane) {
    const RTCRay ray = to_embree(segments[std::min(first + lane, segments.size() - 1)]);
    lanes.on[lane] = first + lane < segments.size() ? -1 : 0;
    packet.org_x[lane] = ray.org_x;
    packet.org_y[lane] = ray.org_y;
    packet.org_z[lane] = ray.org_z;
    packet.dir_x[lane] = ray.dir_x;
    packet.dir_y[lane] = ray.dir_y;
    packet.dir_z[lane] = ray.dir_z;
    packet.tnear[lane] = packet.time[lane] = 0;
    packet.tfar[lane] = ray.tfar;
    packet.mask[lane] = ray.mask;
    packet.id[lane] = unsigned(first + lane);
    packet.flags[lane] = 0;
  }
  return lanes;
}

const Placement* placement_of(std::span<const Placement> all, unsigned instance, unsigned mesh) {
  if (mesh == RTC_INVALID_GEOMETRY_ID) return nullptr;
  return &all[instance == RTC_INVALID_GEOMETRY_ID ? mesh : instance];
}

/// A BoxNode while Embree builds it.
struct LinkedNode {
  BoxNode node{};
  std::array<LinkedNode*, BoxNode::kWidth> children{};

  static LinkedNode* make(RTCThreadLocalAllocator allocator, size_t count) {
    auto* made = new (rtcThreadLocalAlloc(allocator, sizeof(LinkedNode), 16)) LinkedNode;
    made->node.count = int(count);
    return made;
  }
};

uint32_t flatten(const LinkedNode& linked, std::span<const Box> items, std::vector<BoxNode>& out) {
  const auto index = uint32_t(out.size());
  out.emplace_back();
  BoxNode node = linked.node;
  if (node.leaf) std::stable_sort(node.entries.begin(), node.entries.begin() + node.count);
  for (int i = 0; i < node.count; ++i) {
    if (!node.leaf) node.entries[i] = flatten(*linked.children[i], items, out);
    node.bounds.add(node.leaf ? items[node.entries[i]] : out[node.entries[i]].bounds);
  }
  out[index] = node;
  return index;
}

}  // namespace

struct TriangleTree::Handles {
  std::atomic<ssize_t> bytes = 0;
  Device device = make_device();
  SceneHandle scene;
};

TriangleTree::TriangleTree(std::span<const Placement> placements, const Control& control)
    : placements_(placements), handles_(std::make_unique<Handles>()) {
  RTCDevice device = handles_->device.get();
  rtcSetDeviceMemoryMonitorFunction(
      device,
      [](void* total, ssize_t change, bool) {
        *static_cast<std::atomic<ssize_t>*>(total) += change;
        return true;
      },
      &handles_->bytes);
  handles_->scene.reset(rtcNewScene(device));
  std::map<const Mesh*, SceneHandle> shared;
  for (unsigned id = 0; const Placement& placement : placements) {
    Geometry geometry;
    if (placement.instanced) {
      SceneHandle& mesh = shared[placement.mesh];
      if (!mesh) {
        mesh.reset(rtcNewScene(device));
        rtcAttachGeometry(mesh.get(), make_triangles(device, placement).get());
        commit(device, mesh.get(), control.stop);
      }
      geometry = make_instance(device, mesh.get(), placement);
    } else {
      geometry = make_triangles(device, placement);
    }
    rtcAttachGeometryByID(handles_->scene.get(), geometry.get(), id++);
  }
  commit(device, handles_->scene.get(), control.stop);
}

TriangleTree::~TriangleTree() = default;

size_t TriangleTree::bytes() const { return size_t(handles_->bytes.load()); }

TriangleHit TriangleTree::intersect(const Segment& segment) const {
  RTCRayHit found;
  found.ray = to_embree(segment);
  found.hit.geomID = found.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
  query(handles_->scene.get(), &found);
  const RTCHit& hit = found.hit;
  const Placement* placement = placement_of(placements_, hit.instID[0], hit.geomID);
  if (placement == nullptr) return {};
  return {placement, hit.primID, {hit.u, hit.v}, found.ray.tfar};
}

void TriangleTree::intersect(std::span<const Segment> segments, std::span<TriangleHit> hits,
                             Coherent coherent) const {
  if (coherent == Coherent::kNo) {
    for (size_t i = 0; i < segments.size(); ++i) hits[i] = intersect(segments[i]);
    return;
  }
  for (size_t first = 0; first < segments.size(); first += kPacket) {
    RTCRayHit8 packet;
    RTCHit8& hit = packet.hit;
    std::fill_n(hit.geomID, kPacket, RTC_INVALID_GEOMETRY_ID);
    std::fill_n(hit.instID[0], kPacket, RTC_INVALID_GEOMETRY_ID);
    query(handles_->scene.get(), pack(segments, first, packet.ray).on.data(), &packet);
    for (size_t i = 0; i < std::min(kPacket, segments.size() - first); ++i) {
      const Placement* placement = placement_of(placements_, hit.instID[0][i], hit.geomID[i]);
      hits[first + i] =
          placement == nullptr
              ? TriangleHit{}
              : TriangleHit{placement, hit.primID[i], {hit.u[i], hit.v[i]}, packet.ray.tfar[i]};
    }
  }
}

void TriangleTree::occlude(std::span<const Segment> segments, std::span<Occlusion> results,
                           Coherent coherent) const {
  std::fill(results.begin(), results.end(), Occlusion::kClear);
  shadow_results = results.data();
  if (coherent == Coherent::kNo) {
    for (size_t i = 0; i < segments.size(); ++i) {
      RTCRay ray = to_embree(segments[i], i);
      query(handles_->scene.get(), &ray);
      if (ray.tfar < 0) results[i] = Occlusion::kBlocked;
    }
    return;
  }
  for (size_t first = 0; first < segments.size(); first += kPacket) {
    RTCRay8 packet;
    query(handles_->scene.get(), pack(segments, first, packet).on.data(), &packet);
    for (size_t i = 0; i < std::min(kPacket, segments.size() - first); ++i) {
      results[first + i] = packet.tfar[i] < 0 ? Occlusion::kBlocked : results[first + i];
    }
  }
}

std::vector<BoxNode> build_box_tree(std::span<const Box> items) {
  if (items.empty()) return {};
  std::vector<RTCBuildPrimitive> primitives;
  primitives.reserve(items.size());
  for (unsigned id = 0; const Box& box : items) {
    primitives.push_back(
        {box.min.x, box.min.y, box.min.z, 0, box.max.x, box.max.y, box.max.z, id++});
  }
  const Device device = make_device();
  const std::unique_ptr<RTCBVHTy, Release<rtcReleaseBVH>> bvh(rtcNewBVH(device.get()));
  RTCBuildArguments build = rtcDefaultBuildArguments();
  build.bvh = bvh.get();
  build.primitives = primitives.data();
  build.primitiveCount = build.primitiveArrayCapacity = primitives.size();
  build.maxBranchingFactor = build.sahBlockSize = BoxNode::kWidth;
  build.minLeafSize = build.maxLeafSize = BoxNode::kWidth;
  build.createNode = [](RTCThreadLocalAllocator allocator, unsigned count, void*) -> void* {
    return LinkedNode::make(allocator, count);
  };
  build.setNodeChildren = [](void* node, void** children, unsigned count, void*) {
    for (unsigned i = 0; i < count; ++i) {
      static_cast<LinkedNode*>(node)->children[i] = static_cast<LinkedNode*>(children[i]);
    }
  };
  build.setNodeBounds = [](void*, const RTCBounds**, unsigned, void*) {};
  build.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* held,
                        size_t count, void*) -> void* {
    LinkedNode* leaf = LinkedNode::make(allocator, count);
    leaf->node.leaf = true;
    for (size_t i = 0; i < count; ++i) leaf->node.entries[i] = held[i].primID;
    return leaf;
  };
  const auto* root = static_cast<LinkedNode*>(rtcBuildBVH(&build));
  throw_on_error(device.get());
  std::vector<BoxNode> nodes;
  flatten(*root, items, nodes);
  return nodes;
}

}  // namespace splatlight
