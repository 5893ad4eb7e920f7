// A node's way through the file's animations.
#pragma once

#include <vector>

#include "importer/gltf/nodes.h"

namespace splatlight::importer::gltf {

inline constexpr int kFramesASecond = 24;
inline constexpr size_t kMaxFrames = 10'000;

/// The node's world transform in each frame from the first key to the last, up to `kMaxFrames`.
/// Empty if nothing moves it. Exporters give each object of a rig an animation of its own, so all
/// play at once; where two set the same property, the first holds.
std::vector<glm::dmat4> animate(const Document& document, const NodeTree& tree, int node);

}  // namespace splatlight::importer::gltf
