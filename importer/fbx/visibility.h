// Which of an FBX file's nodes are not to be drawn.
#pragma once

#include "importer/fbx/objects.h"

namespace splatlight::importer::fbx {

/// Marks the nodes that the file hides, and all levels of detail but the finest. `objects` are
/// those of the nodes.
void hide(std::vector<assimp::Node>& nodes, const std::vector<const Object*>& objects,
          bool is_from_blender);

}  // namespace splatlight::importer::fbx
