// Faults that Assimp does not survive.
#include "importer/collada/document.h"
#include "importer/text.h"

namespace splatlight::importer::collada {
namespace {

constexpr int kMaxNesting = 256;
/// Assimp spends a kilobyte on each.
constexpr uint64_t kMaxNodes = 2'000'000;

class Checker {
 public:
  explicit Checker(size_t file_size) : file_size_(file_size) {}

  void check(pugi::xml_node root) {
    check_element(root, 0);
    for (const pugi::xml_node scene : root.child("library_visual_scenes")) count_nodes(scene, 0);
  }

 private:
  void check_element(pugi::xml_node element, int depth) {
    if (depth > kMaxNesting) {
      throw LimitExceeded(fmt::format("XML is nested more than {} deep", kMaxNesting));
    }
    const std::string_view name = element.name();
    if (const uint64_t count = element.attribute("count").as_ullong(); count > file_size_) {
      fail("<{}> declares {} entries, in a file of {} bytes", name, count, file_size_);
    }
    if (name == "p" || name == "h" || name == "v" || name == "vcount") {
      for (std::string_view text = element.child_value(); !text.empty();) {
        const std::string_view word = take_word(text);
        const auto number = parse_number<int>(word);
        if (!number || *number > static_cast<int64_t>(file_size_)) {
          fail("<{}> holds '{}', which is no index within range", name, word);
        }
      }
    }
    if (name == "node" || name == "visual_scene") {
      nodes_.emplace(std::string("#") + element.attribute("id").value(), element);
    }
    for (const pugi::xml_node child : element) check_element(child, depth + 1);
  }

  void count_nodes(pugi::xml_node node, int depth) {
    if (depth > kMaxNesting) fail("the nodes form a cycle, or a chain of over {}", kMaxNesting);
    if (++node_count_ > kMaxNodes) {
      throw LimitExceeded(fmt::format("more than {} nodes, instances counted", kMaxNodes));
    }
    for (const pugi::xml_node child : node.children("node")) count_nodes(child, depth + 1);
    for (const pugi::xml_node instance : node.children("instance_node")) {
      count_nodes(nodes_[instance.attribute("url").value()], depth + 1);
    }
  }

  size_t file_size_;
  std::map<std::string, pugi::xml_node> nodes_;
  uint64_t node_count_ = 0;
};

}  // namespace

void check(pugi::xml_node root, size_t file_size) { Checker(file_size).check(root); }

}  // namespace splatlight::importer::collada
