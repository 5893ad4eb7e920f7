// The node tree: where things are, at rest or at a moment of an animation.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <vector>

#include "importer/gltf/document.h"

namespace splatlight::importer::gltf {

struct Pose {
  glm::dvec3 translation{0};
  glm::dvec4 rotation{0, 0, 0, 1};  ///< A quaternion, in glTF's order.
  glm::dvec3 scale{1};

  [[nodiscard]] glm::dmat4 matrix() const;
};

Pose rest_pose(const tinygltf::Node& node);
glm::dmat4 local_transform(const tinygltf::Node& node);

struct NodeTree {
  std::vector<int> parents;            ///< -1 for a root.
  std::vector<glm::dmat4> transforms;  ///< To the world, at rest.
  std::vector<bool> hidden;            ///< By KHR_node_visibility, its own or an ancestor's.
  std::vector<int> shown;              ///< The default scene's nodes, depth first.

  /// Throws BadInput unless the nodes form trees.
  explicit NodeTree(const tinygltf::Model& model);
};

/// The transforms of EXT_mesh_gpu_instancing, or just the identity.
std::vector<glm::dmat4> copies_of(const Document& document, const tinygltf::Node& node);

}  // namespace splatlight::importer::gltf
