#include "core/integrator/guide.h"

#include "core/base/thresholds.h"

namespace splatlight {
namespace {

constexpr uint32_t kSide = GuideView::kSide;
using Weights = std::array<float, GuideView::kBins>;

/// A position and a normal, at the indices that CellSplit::axis gives them.
using Key = std::array<float, 7>;

void split(std::span<CellSplit> splits, size_t node, std::span<Key> keys, float reach) {
  if (node >= splits.size() || keys.empty()) return;
  // Deviations are not squared, so that a few far points do not decide.
  Key mean{};
  Key deviation{};
  for (const Key& key : keys) {
    for (size_t i = 0; i < key.size(); ++i) mean[i] += key[i] / float(keys.size());
  }
  for (const Key& key : keys) {
    for (size_t i = 0; i < key.size(); ++i)
      deviation[i] += std::abs(key[i] - mean[i]) * (i < 3 ? 1 : reach);
  }
  const auto axis =
      uint32_t(std::max_element(deviation.begin(), deviation.end()) - deviation.begin());
  splits[node] = {axis, mean[axis]};
  const auto below =
      size_t(std::partition(keys.begin(), keys.end(),
                            [&](const Key& key) { return key[axis] <= mean[axis]; }) -
             keys.begin());
  split(splits, 2 * node, keys.first(below), reach);
  split(splits, 2 * node + 1, keys.subspan(below), reach);
}

constexpr float kBorrowed = 0.1F;

/// A cell's finds and a little of its relatives', as a few rays miss much that is near.
CellFinds pooled(std::span<const CellFinds> finds, size_t cell) {
  CellFinds sum = finds[cell];
  for (size_t relative = 1; relative < std::min<size_t>(4, finds.size()); ++relative) {
    const CellFinds& other = finds[cell ^ relative];
    for (size_t i = 0; i < sum.light.size(); ++i) sum.light[i] += kBorrowed * other.light[i];
    for (const auto part : {&CellFinds::total, &CellFinds::throughput, &CellFinds::shadowed,
                            &CellFinds::unshadowed}) {
      sum.*part += kBorrowed * other.*part;
    }
  }
  return sum;
}

Weights blur(const Weights& own) {
  Weights blurred = own;
  const auto exchange = [&](size_t a, size_t b) {
    blurred[a] += kBorrowed * own[b];
    blurred[b] += kBorrowed * own[a];
  };
  for (size_t i = 0; i < own.size(); ++i) {
    if (i % kSide > 0) exchange(i, i - 1);
    if (i >= kSide) exchange(i, i - kSide);
  }
  return blurred;
}

/// Fills in the quadtree over a square of bins, and returns its weight.
float build_quadtree(const Weights& weights, Vec3* nodes, uint32_t node, uint32_t corner,
                     uint32_t side) {
  if (side == 1) return weights[corner];
  std::array<float, 4> parts{};
  for (uint32_t i = 0; i < 4; ++i) {
    parts[i] = build_quadtree(weights, nodes, 4 * node + 1 + i,
                              corner + (i % 2 + i / 2 * kSide) * side / 2, side / 2);
  }
  const auto share = [](float own, float other) { return own > 0 ? own / (own + other) : 0; };
  const float left = parts[0] + parts[2];
  const float right = parts[1] + parts[3];
  nodes[node] = {share(left, right), share(parts[0], parts[2]), share(parts[1], parts[3])};
  return left + right;
}

}  // namespace

FlatVector<CellSplit> split_into_cells(std::span<const Receiver> points, int depth, float reach) {
  std::vector<Key> keys;
  for (const auto& [place, normal] : points) {
    keys.push_back({place.x, place.y, place.z, 0, normal.x, normal.y, normal.z});
  }
  FlatVector<CellSplit> splits(size_t{1} << depth);
  split(splits, 1, keys, reach);
  return splits;
}

void CellFinds::add(const Find& find) {
  // The power keeps one lucky path from taking most of a cell's samples.
  light[find.bin] += std::pow(find.light, 0.7F);
  total += find.light + find.shadowed;
  throughput += find.throughput;
  shadowed += find.shadowed;
  unshadowed += find.unshadowed;
}

Guide::Guide(FlatVector<CellSplit> splits, std::span<const CellFinds> finds)
    : splits_(std::move(splits)), nodes_(finds.size() * GuideView::kNodes) {
  for (size_t cell = 0; cell < finds.size(); ++cell) {
    const CellFinds sum = pooled(finds, cell);
    const Weights weights = blur(sum.light);
    const float total = build_quadtree(weights, &nodes_[cell * GuideView::kNodes], 0, 0, kSide);
    cells_.push_back({std::isnormal(total) ? kGuideTrust : 0,
                      float(sum.total / (sum.throughput + 1e-30)),
                      float((sum.shadowed + 1e-30) / (sum.unshadowed + 1e-30))});
    for (const float weight : weights) chances_.push_back(weight / total);
  }
}

}  // namespace splatlight
