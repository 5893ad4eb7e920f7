#include "core/devices/cpu/box_tree.h"

#include "core/devices/cpu/embree.h"

namespace splatlight {
namespace {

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

std::vector<BoxNode> build_box_tree(std::span<const Box> items) {
  if (items.empty()) return {};
  std::vector<RTCBuildPrimitive> primitives;
  primitives.reserve(items.size());
  for (unsigned id = 0; const Box& box : items) {
    primitives.push_back(
        {box.min.x, box.min.y, box.min.z, 0, box.max.x, box.max.y, box.max.z, id++});
  }
  const embree::Device device = embree::make_device();
  const embree::Bvh bvh(rtcNewBVH(device.get()));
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
  embree::throw_on_error(device.get());
  std::vector<BoxNode> nodes;
  flatten(*root, items, nodes);
  return nodes;
}

}  // namespace splatlight
