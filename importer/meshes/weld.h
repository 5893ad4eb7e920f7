// Storing each vertex once.
#pragma once

#include "core/scene/description.h"

namespace splatlight::importer {

/// Merges equal vertices, and drops those that no triangle uses. Indices must be in range.
void weld(Mesh& mesh);

}  // namespace splatlight::importer
