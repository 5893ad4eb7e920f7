// Small scenes for tests, and pictures of them.
#pragma once

#include "core/render/render.h"
#include "core/scene/scene.h"
#include "core/splats/simplify.h"
#include "core/splats/splat_set.h"

namespace splatlight {

Material diffuse(float albedo);
Material lamp(float radiance, float albedo = 0);
Material glass(bool solid);

/// Each shape is a mesh and a material of its own, and faces outward.
struct Stage {
  ModelDescription model{};
  EnvironmentDescription sky{};
  glm::dmat4 transform{1};  ///< Of the shapes added from now on.

  /// Faces along `first` x `second`.
  void quad(Vec3 corner, Vec3 first, Vec3 second, const Material& material);
  void box(Vec3 low, Vec3 high, const Material& material);
  void sphere(Vec3 centre, float radius, const Material& material);
  void add(Mesh mesh, const Material& material);

  [[nodiscard]] Scene build() const;
};

Camera look(WorldPoint from, WorldPoint at, float fov_degrees = 60);

/// Undenoised and box-filtered.
RenderSettings raw_settings(Mode mode, int samples, int side = 32);
float mean_radiance(const Picture& picture);
/// The mean radiance of a small picture, on a small splat set where the mode needs one.
float measure(const Scene& scene, const Camera& camera, Mode mode, int samples = 64);

}  // namespace splatlight
