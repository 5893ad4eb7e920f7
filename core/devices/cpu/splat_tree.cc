#include "core/devices/cpu/splat_tree.h"

#include "core/base/parallel.h"

namespace splatlight {
namespace {

SplatTree::Leaf make_leaf(const BoxNode& source, std::span<const Splat> splats) {
  SplatTree::Leaf leaf{};
  leaf.radius_squared.fill(-1);
  for (int lane = 0; lane < source.count; ++lane) {
    const Splat& splat = splats[source.entries[lane]];
    for (int axis = 0; axis < 3; ++axis) {
      leaf.centre[axis][lane] = splat.centre[axis];
      leaf.normal[axis][lane] = splat.normal[axis];
      for (int i = 0; i < Splat::kEdges; ++i) leaf.edges[i][axis][lane] = splat.edges[i][axis];
    }
    leaf.radius_squared[lane] = square(splat.radius);
    leaf.splat[lane] = int32_t(source.entries[lane]);
    leaf.tolerance[lane] = splat.tolerance();
    leaf.material[lane] = int32_t(splat.material);
  }
  return leaf;
}

}  // namespace

SplatTree::SplatTree(std::span<const Splat> splats)
    : shape_(splats.empty() ? Shape::kDisc : splats[0].shape) {
  std::vector<Box> boxes(splats.size());
  for_ranges(splats.size(), 4096, {}, {}, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) boxes[i] = splats[i].bounds();
  });
  std::vector<BoxNode> sources = build_box_tree(boxes);
  if (sources.size() <= 1) {  // Searches start at a node.
    sources.insert(sources.begin(), BoxNode{.count = int(sources.size()), .entries = {1}});
  }

  std::vector<int32_t> references;
  int32_t node_count = 0;
  int32_t leaf_count = 0;
  for (const BoxNode& source : sources)
    references.push_back(source.leaf ? ~leaf_count++ : node_count++);
  nodes_.resize(size_t(node_count));
  leaves_.resize(size_t(leaf_count));

  for_ranges(sources.size(), 256, {}, {}, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (sources[i].leaf) leaves_[~references[i]] = make_leaf(sources[i], splats);
    }
  });

  std::vector<float> tolerances(sources.size());
  for (size_t i = sources.size(); i-- > 0;) {
    const BoxNode& source = sources[i];
    if (source.leaf) {
      const Leaf& leaf = leaves_[~references[i]];
      tolerances[i] = *std::max_element(leaf.tolerance.begin(), leaf.tolerance.end());
      continue;
    }
    Node& node = nodes_[references[i]];
    for (int lane = 0; lane < int(kWidth); ++lane) {
      const uint32_t child = source.entries[lane];
      const Box box = lane < source.count ? sources[child].bounds : Box{};
      for (int axis = 0; axis < 3; ++axis) {
        node.planes[2 * axis][lane] = box.min[axis];
        node.planes[2 * axis + 1][lane] = box.max[axis];
      }
      if (lane >= source.count) continue;
      node.children[lane] = references[child];
      node.tolerance[lane] = tolerances[child];
      tolerances[i] = larger(tolerances[i], tolerances[child]);
    }
  }
}

size_t SplatTree::bytes() const {
  return nodes_.size() * sizeof(Node) + leaves_.size() * sizeof(Leaf);
}

}  // namespace splatlight
