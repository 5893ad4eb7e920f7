// Assimp loops for ever on a stray character among indices, recurses for ever on a cycle of nodes,
// and allocates whatever count a file declares.
#pragma once

#include <string>
#include <string_view>

namespace splatlight::importer::assimp {

/// The same document as UTF-8 without padding, if it has none of those faults. Throws BadInput and
/// LimitExceeded.
std::string tidy_collada(std::string_view file);

}  // namespace splatlight::importer::assimp
