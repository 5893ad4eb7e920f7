#include "tests/core/pictures.h"

#include <algorithm>

namespace splatlight {

Picture take(const Stage& stage, const Camera& camera, const RenderSettings& settings,
             size_t rays) {
  const Scene scene = stage.build();
  const auto set =
      settings.mode == Mode::kExact ? nullptr : simplify(scene, {&camera, 1}, {.rays = rays}).set;
  return render(scene, set.get(), camera, settings).picture;
}

Camera look_straight(WorldPoint from, WorldPoint at, float side) {
  Camera camera = look(from, at);
  camera.projection = Camera::Projection::kOrthographic;
  camera.ortho_height = side;
  return camera;
}

Rgb mean_color(const Picture& picture) {
  glm::dvec3 sum(0);
  for (const Vec4& pixel : picture.rgba) sum += glm::dvec3(pixel);
  return Rgb(sum / double(picture.rgba.size()));
}

testing::AssertionResult is_near(Rgb color, Rgb expected, float tolerance) {
  if (all(lessThanEqual(abs(color - expected), Rgb(tolerance)))) return testing::AssertionSuccess();
  const auto text = [](Rgb c) { return testing::PrintToString(std::array{c.x, c.y, c.z}); };
  return testing::AssertionFailure()
         << text(color) << " is not within " << tolerance << " of " << text(expected);
}

Errors compare(const Picture& picture, const Picture& reference) {
  const float dark = 0.2F * mean_radiance(reference);
  float sum = 0;
  std::vector<float> sizes;
  for (const Rect& block : reference.rect.squares(10)) {
    const Rgb expected = mean_color(reference.crop(block));
    const Rgb relative = (mean_color(picture.crop(block)) - expected) / (expected + dark);
    for (const float channel : {relative.x, relative.y, relative.z}) {
      sum += channel;
      sizes.push_back(std::abs(channel));
    }
  }
  std::ranges::sort(sizes);
  return {sum / float(sizes.size()), sizes[sizes.size() * 95 / 100]};
}

}  // namespace splatlight
