#include "importer/fbx/objects.h"

#include <list>

namespace splatlight::importer::fbx {
namespace {

/// Text files put the class first, and binary ones last.
std::string_view without_class(std::string_view name) {
  if (const size_t end = name.find('\0'); end != name.npos) return name.substr(0, end);
  return name.substr(name.starts_with("Model::") ? 7 : 0);
}

}  // namespace

double Object::number(std::string_view property, double fallback, int component) const {
  for (const Record* list : {properties, defaults}) {
    if (list == nullptr) continue;
    for (const Record& entry : list->children) {
      if (entry.value(0).text == property) return entry.value(4 + component).number;
    }
  }
  return fallback;
}

Objects::Objects(std::string_view file) : root_(read_records(file)) {
  std::map<std::string, const Record*> templates;
  for (const Record& type : root_.child("Definitions").children) {
    for (const Record& entry : type.children) {
      templates[std::string(entry.value(0).text)] = &entry.child("Properties70");
    }
  }
  nodes_[0];  // The root.
  for (const Record& record : root_.child("Objects").children) {
    const bool is_node = record.name == "Model";
    if (!is_node && record.name != "NodeAttribute") continue;
    const std::string_view type = record.value(2).text;
    (is_node ? nodes_ : attributes_)[record.value(0).id] = {
        without_class(record.value(1).text), type, &record.child("Properties70"),
        templates["Fbx" + std::string(is_node ? "Node" : type)]};
  }
  for (const Record& link : root_.child("Connections").children) {
    const auto to = nodes_.find(link.value(2).id);
    if (to == nodes_.end()) continue;
    const std::string_view property = link.value(3).text;
    if (const auto from = attributes_.find(link.value(1).id); from != attributes_.end()) {
      to->second.attribute = &from->second;
    }
    if (const auto from = nodes_.find(link.value(1).id); from != nodes_.end()) {
      if (property.empty()) to->second.children.push_back(&from->second);
      if (property == "LookAtProperty") to->second.target = &from->second;
      if (property == "UpVectorProperty") to->second.up_target = &from->second;
    }
  }
}

std::vector<const Object*> Objects::match(const std::vector<assimp::Node>& nodes) const {
  // Assimp keeps names, which need not differ, and the order of children.
  std::map<std::pair<const Object*, std::string_view>, std::list<const Object*>> namesakes;
  for (const auto& [id, parent] : nodes_) {
    for (const Object* child : parent.children) namesakes[{&parent, child->name}].push_back(child);
  }
  std::vector<const Object*> matches(nodes.size());
  std::vector<const Object*> nearest(nodes.size(), &nodes_.at(0));  // At or above each node.
  matches[0] = nearest[0];
  for (size_t i = 1; i < nodes.size(); ++i) {
    nearest[i] = nearest[nodes[i].parent];
    const auto found = namesakes.find({nearest[i], nodes[i].source->mName.C_Str()});
    if (found == namesakes.end()) continue;
    std::list<const Object*>& queue = found->second;
    nearest[i] = matches[i] = queue.front();
    queue.splice(queue.end(), queue, queue.begin());  // Its parent may be placed again.
  }
  return matches;
}

}  // namespace splatlight::importer::fbx
