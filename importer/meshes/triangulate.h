// Cutting polygons into triangles.
#pragma once

#include <glm/glm.hpp>
#include <span>
#include <vector>

namespace splatlight::importer {

/// Appends triangles that wind as the outline does, as indices into `points`. Those are the outline
/// and then each hole, from its start. A polygon that crosses itself is covered somehow.
void triangulate(std::span<const glm::dvec3> points, std::span<const uint32_t> hole_starts,
                 std::vector<glm::uvec3>& triangles);

/// The same for a polygon without holes whose corners are `indices` into a mesh's positions.
void triangulate(std::span<const glm::vec3> positions, std::span<const uint32_t> indices,
                 std::vector<glm::uvec3>& triangles);

}  // namespace splatlight::importer
