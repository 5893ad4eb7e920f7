#include "importer/fbx/optics.h"

#include "importer/protocol/values.h"

// Properties that a file leaves out have the defaults of Autodesk's SDK.
namespace splatlight::importer::fbx {
namespace {

enum AspectMode : uint8_t { kFixedWidth = 3, kFixedHeight = 4 };
enum ApertureMode : uint8_t { kBothAngles, kHorizontalAngle, kVerticalAngle, kFocalLength };
enum GateFit : uint8_t { kNoFit, kFitHeight, kFitWidth, kFill, kOverscan };
enum LightType : uint8_t { kPoint, kDirectional, kSpot };

constexpr double kMillimetresAnInch = 25.4;
/// What an orthographic camera spans at a zoom of 1, in the file's unit.
constexpr double kOrthographicSpan = 30;

/// Some modes keep the ratio in one of the two numbers.
double picture_aspect(const Object& camera) {
  const long mode = std::lround(camera.number("AspectRatioMode", 0));
  const double width = camera.number("AspectWidth", 320);
  const double height = camera.number("AspectHeight", 200);
  if (mode == kFixedWidth) return 1 / height;
  return mode == kFixedHeight ? width : width / height;
}

/// Whether the picture spans the film's width, not its height.
bool fits_width(long fit, double aspect, double film_aspect) {
  if (fit == kFill) return aspect > film_aspect;
  if (fit == kOverscan) return aspect < film_aspect;
  return fit == kFitWidth;
}

/// Of half the angle.
double tangent(double degrees) { return std::tan(glm::radians(degrees) / 2); }

}  // namespace

v1::Camera read_camera(const Object& attribute, double unit, bool is_from_blender) {
  const glm::dvec2 film(
      attribute.number("FilmWidth", 0.816) * attribute.number("FilmSqueezeRatio", 1),
      attribute.number("FilmHeight", 0.612));
  double aspect = picture_aspect(attribute);
  if (!std::isnormal(aspect) || aspect < 0) aspect = film.x / film.y;
  const long fit = std::lround(attribute.number("GateFit", kNoFit));
  // Blender says that it fits the width, and lays the film's width along the picture's longer side.
  const double film_height = is_from_blender ? film.x / std::max(aspect, 1.0)
                             : fits_width(fit, aspect, film.x / film.y) ? film.x / aspect
                                                                        : film.y;
  v1::Camera camera;
  camera.set_aspect(aspect);
  if (film_height > 0) {
    camera.set_shift_x(attribute.number("FilmOffsetX", 0) / film_height);
    camera.set_shift_y(attribute.number("FilmOffsetY", 0) / film_height);
  }
  if (attribute.number("CameraProjectionType", 0) == 1) {
    const double span =
        attribute.number("OrthoZoom", 1) * (is_from_blender ? 1 : kOrthographicSpan * unit);
    camera.set_projection(v1::Camera::PROJECTION_ORTHOGRAPHIC);
    camera.set_ortho_height(
        fits_width(is_from_blender ? long{kFill} : fit, aspect, 1) ? span / aspect : span);
    return camera;
  }
  const long mode = std::lround(attribute.number("ApertureMode", kVerticalAngle));
  double half_height = tangent(attribute.number("FieldOfView", 25.115));
  if (mode == kBothAngles) half_height = tangent(attribute.number("FieldOfViewY", 40));
  if (mode == kHorizontalAngle) half_height /= aspect;
  if (mode == kFocalLength) {
    half_height = film_height * kMillimetresAnInch / 2 / attribute.number("FocalLength", 34.893);
  }
  camera.set_fov_degrees(2 * glm::degrees(std::atan(half_height)));
  return camera;
}

std::optional<v1::Light> read_light(Object attribute, bool is_from_blender) {
  // Blender mixes its cameras' defaults into its lights', which makes white ones grey.
  if (is_from_blender) attribute.defaults = nullptr;
  const long type = std::lround(attribute.number("LightType", kPoint));
  if (type != kPoint && type != kDirectional && type != kSpot) return std::nullopt;
  v1::Light light;
  Rgb color;
  for (int i = 0; i < 3; ++i)
    color[i] = attribute.number("Color", 1, i) * attribute.number("Intensity", 100) / 100;
  set(light.mutable_intensity(), max(color, 0.F));
  if (type == kDirectional) light.set_type(v1::Light::TYPE_DIRECTIONAL);
  if (type != kSpot) return light;
  // The angles span the whole cone. Maya's may come in either order.
  const auto [inner, outer] = std::minmax(
      {std::abs(attribute.number("InnerAngle", 0)), std::abs(attribute.number("OuterAngle", 45))});
  light.set_type(v1::Light::TYPE_SPOT);
  light.set_inner_cone_degrees(inner / 2);
  light.set_outer_cone_degrees(outer / 2);
  return light;
}

}  // namespace splatlight::importer::fbx
