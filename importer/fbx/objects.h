// What an FBX file says of its nodes, which Assimp does not pass on.
#pragma once

#include <map>

#include "importer/assimp/scene.h"
#include "importer/fbx/records.h"

namespace splatlight::importer::fbx {

/// A node, or an attribute that makes it a camera, a light or a group of levels of detail.
struct Object {
  std::string_view name;
  std::string_view type;
  const Record* properties = nullptr;
  const Record* defaults = nullptr;  ///< The file's, for this type.
  const Object* attribute = nullptr;
  const Object* target = nullptr;     ///< What it looks at.
  const Object* up_target = nullptr;  ///< What its top points to.
  std::vector<const Object*> children{};

  [[nodiscard]] double number(std::string_view property, double fallback, int component = 0) const;
  [[nodiscard]] bool is(std::string_view kind) const {
    return attribute != nullptr && attribute->type == kind;
  }
};

class Objects {
 public:
  /// Views the file. Throws BadInput.
  explicit Objects(std::string_view file);

  /// The object of each node; null for those that Assimp adds for pivots.
  [[nodiscard]] std::vector<const Object*> match(const std::vector<assimp::Node>& nodes) const;

 private:
  Record root_;
  std::map<int64_t, Object> nodes_;
  std::map<int64_t, Object> attributes_;
};

}  // namespace splatlight::importer::fbx
