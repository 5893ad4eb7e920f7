#include "importer/gltf/animation.h"

#include <algorithm>
#include <cmath>
#include <glm/gtx/spline.hpp>
#include <map>

#include "core/math/vector.h"
#include "importer/gltf/accessor.h"

namespace splatlight::importer::gltf {
namespace {

/// The keys of one property of one node.
class Track {
 public:
  Track(const Document& document, const tinygltf::AnimationSampler& sampler)
      : times_(Accessor(document, sampler.input).read<float>()),
        values_(Accessor(document, sampler.output).read<glm::vec4>()),
        stepped_(sampler.interpolation == "STEP"),
        cubic_(sampler.interpolation == "CUBICSPLINE") {
    if (times_.empty() || values_.size() != times_.size() * (cubic_ ? 3 : 1) ||
        !std::ranges::all_of(times_, [](float time) { return std::isfinite(time); }) ||
        !std::ranges::is_sorted(times_)) {
      fail("an animation's times are out of order, or do not match its values");
    }
  }

  [[nodiscard]] double start() const { return times_.front(); }
  [[nodiscard]] double end() const { return times_.back(); }

  [[nodiscard]] glm::vec4 at(float time, bool is_rotation) const {
    // A frame that is meant to fall on a key may round to just before it.
    const size_t next = std::ranges::upper_bound(times_, time + 1e-4F) - times_.begin();
    if (next == 0) return value(0);
    if (next == times_.size() || stepped_) return value(next - 1);
    const glm::vec4 from = value(next - 1);
    const glm::vec4 to = value(next);
    const float span = times_[next] - times_[next - 1];
    const float t = std::max(time - times_[next - 1], 0.F) / span;
    if (cubic_) return hermite(from, span * values_[3 * next - 1], to, span * values_[3 * next], t);
    if (!is_rotation) return mix(from, to, t);
    const glm::quat q = slerp(glm::quat(from.w, from), glm::quat(to.w, to), t);
    return {q.x, q.y, q.z, q.w};
  }

 private:
  /// A cubic key's value lies between its two tangents.
  [[nodiscard]] glm::vec4 value(size_t key) const { return values_[cubic_ ? 3 * key + 1 : key]; }

  std::vector<float> times_;
  std::vector<glm::vec4> values_;
  bool stepped_;
  bool cubic_;
};

using Tracks = std::map<std::string, Track>;

glm::dmat4 transform_at(const tinygltf::Node& node, const Tracks& tracks, float time) {
  if (tracks.empty()) return local_transform(node);
  Pose pose = rest_pose(node);
  for (const auto& [path, track] : tracks) {
    const glm::dvec4 value = track.at(time, path == "rotation");
    if (path == "translation") pose.translation = value;
    if (path == "rotation") pose.rotation = value;
    if (path == "scale") pose.scale = value;
  }
  return pose.matrix();
}

}  // namespace

std::vector<glm::dmat4> animate(const Document& document, const NodeTree& tree, int node) {
  if (document.model.animations.empty()) return {};
  std::map<int, Tracks> lineage;
  for (int i = node; i != -1; i = tree.parents[i]) lineage[i];
  double start = kInfinity;
  double end = -kInfinity;
  for (const tinygltf::Animation& animation : document.model.animations) {
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      const auto found = lineage.find(channel.target_node);
      if (found == lineage.end() || channel.target_path == "weights") continue;
      const auto& sampler = at(animation.samplers, channel.sampler, "animation sampler");
      const Track& track =
          found->second.try_emplace(channel.target_path, document, sampler).first->second;
      start = std::min(start, track.start());
      end = std::max(end, track.end());
    }
  }
  if (start >= end) return {};
  const double count = std::min<double>(std::round((end - start) * kFramesASecond) + 1, kMaxFrames);
  std::vector<glm::dmat4> frames(static_cast<size_t>(count), glm::dmat4(1));
  for (int i = node; i != -1; i = tree.parents[i]) {
    for (size_t frame = 0; frame < frames.size(); ++frame) {
      const double time = start + static_cast<double>(frame) / kFramesASecond;
      frames[frame] = transform_at(document.model.nodes[i], lineage[i], time) * frames[frame];
    }
  }
  return frames;
}

}  // namespace splatlight::importer::gltf
