#include "importer/fbx/visibility.h"

#include "importer/text.h"

namespace splatlight::importer::fbx {
namespace {

/// For the children of `parent` that are levels of detail, whether each is the finest. They form a
/// group, or are named as game engines ask: Tree_LOD0, Tree_LOD1.
void find_levels(const Object& parent, std::map<const Object*, bool>& is_finest) {
  if (parent.type == "LodGroup" || parent.is("LodGroup")) {
    for (const Object* child : parent.children) is_finest[child] = child == parent.children[0];
    return;
  }
  std::map<std::string, std::multimap<unsigned, const Object*>> families;
  for (const Object* child : parent.children) {
    const std::string name = fold_case(child->name);
    const size_t end = name.rfind("_lod");
    const auto level = parse_number<unsigned>(end != name.npos ? name.substr(end + 4) : "");
    if (level) families[name.substr(0, end)].emplace(*level, child);
  }
  for (const auto& [name, levels] : families) {
    for (const auto& [level, child] : levels) {
      if (level != levels.begin()->first) is_finest[child] = false;
    }
  }
}

}  // namespace

void hide(std::vector<assimp::Node>& nodes, const std::vector<const Object*>& objects,
          bool is_from_blender) {
  std::map<const Object*, bool> is_finest;
  std::vector<bool> is_coarse(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    assimp::Node& node = nodes[i];
    node.is_hidden = nodes[node.parent].is_hidden;
    is_coarse[i] = is_coarse[node.parent];
    const Object* object = objects[i];
    if (object == nullptr) continue;
    find_levels(*object, is_finest);
    // Blender says that children inherit it, but shows them.
    if (is_from_blender || object->number("Visibility Inheritance", 1) == 0) node.is_hidden = false;
    // A level's own visibility only tells how far off the camera was.
    if (const auto level = is_finest.find(object); level != is_finest.end()) {
      if (!level->second) is_coarse[i] = true;
    } else if (object->number("Visibility", 1) == 0 || object->number("Show", 1) == 0) {
      node.is_hidden = true;
    }
    if (is_coarse[i]) node.is_hidden = true;
  }
}

}  // namespace splatlight::importer::fbx
