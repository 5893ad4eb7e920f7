#include "core/splats/coverage.h"

#include "core/splats/survey.h"

namespace splatlight {
namespace {

constexpr int kLevels = 2;
constexpr double kRefinement = 6;

/// Cameras that look all around, on a lattice through the cell. The cell may hold walls, and then
/// its set covers both sides.
std::vector<Camera> cell_viewpoints(WorldPoint corner, double size) {
  std::vector<Camera> cameras;
  for (int i = 0; i < 27; ++i) {
    // The odd offsets keep the cameras off walls at round coordinates.
    const WorldPoint step = WorldPoint(i % 3, i / 3 % 3, i / 9) + WorldPoint(0.47, 0.53, 0.51);
    const WorldPoint position = corner + step * (size / 3);
    cameras.push_back({.projection = Camera::Projection::kPanorama,
                       .position = position,
                       .target = position + WorldPoint(0, 0, -size)});
  }
  return cameras;
}

}  // namespace

ChosenSet choose_set(const Scene& scene, std::shared_ptr<const SplatSet> job_set,
                     const Camera& camera, const CellSets& cell_sets) {
  const Survey survey = survey_view(scene, *job_set, camera);
  if (survey.is_covered()) return {job_set, Coverage::kJob};
  // In the open, paths are too short for another set to repay its build.
  if (survey.escaped > kOpenView) return {job_set, Coverage::kTraced};

  const Model& model = scene.model();
  double size = job_set->geometry->free_path > 0 ? job_set->geometry->free_path
                                                 : length(model.bounds().size()) / 8;
  for (int level = 0; level < kLevels; ++level, size /= kRefinement) {
    const WorldPoint place = clamp(floor((camera.position - model.origin()) / size), -1e15, 1e15);
    const Cell cell{level, int64_t(place.x), int64_t(place.y), int64_t(place.z)};
    auto set = cell_sets(cell, cell_viewpoints(model.origin() + place * size, size));
    if (survey_view(scene, *set, camera).is_covered()) return {std::move(set), Coverage::kCell};
  }
  return {job_set, Coverage::kTraced};
}

}  // namespace splatlight
