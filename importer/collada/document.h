// Work on a COLLADA document before Assimp sees it.
#pragma once

#include <map>
#include <pugixml.hpp>
#include <string>
#include <variant>

#include "importer/output.h"

namespace splatlight::importer::collada {

/// Assimp loops for ever on a stray character among indices, recurses for ever on a cycle of nodes,
/// and allocates whatever count a file declares. Throws BadInput and LimitExceeded.
void check(pugi::xml_node root, size_t file_size);

/// Cuts polygons with holes, which Assimp refuses, into triangles. Throws BadInput.
void cut_polygons_with_holes(pugi::xml_node root);

/// Cameras and lights that are yet to be placed, by the name of their node.
using Optics = std::map<std::string, std::variant<v1::Camera, v1::Light>, std::less<>>;

/// Takes them out of the document, and leaves for each use an empty node with a name of its own.
Optics take_optics(pugi::xml_node root, Output& output);

}  // namespace splatlight::importer::collada
