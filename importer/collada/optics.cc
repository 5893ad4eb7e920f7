// COLLADA's cameras and lights.
#include <algorithm>

#include "importer/collada/document.h"
#include "importer/protocol/values.h"
#include "importer/text.h"

namespace splatlight::importer::collada {
namespace {

/// Of the first element below `parent` that has one of these names.
std::optional<double> number(pugi::xml_node parent, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const pugi::xml_node found =
        parent.find_node([&](pugi::xml_node n) { return n.name() == name; });
    if (*found.child_value() != '\0') return parse_real(found.child_value());
  }
  return std::nullopt;
}

/// Any two of width, height and aspect may be given, or one of the first two alone.
v1::Camera read_camera(pugi::xml_node source) {
  const pugi::xml_node lens = source.child("optics").child("technique_common");
  const bool is_orthographic = lens.child("orthographic");
  const auto half_size = [&](std::string_view mag, std::string_view fov) {
    return is_orthographic ? std::abs(number(lens, {mag}).value_or(0))
                           : std::tan(glm::radians(number(lens, {fov}).value_or(0)) / 2);
  };
  const double width = half_size("xmag", "xfov");
  double height = half_size("ymag", "yfov");
  const double aspect =
      width > 0 && height > 0 ? width / height : number(lens, {"aspect_ratio"}).value_or(0);
  if (height == 0) height = width / (aspect > 0 ? aspect : 16.0 / 9);
  v1::Camera camera;
  camera.set_name(printable(source.attribute("name").value()));
  camera.set_aspect(aspect);
  if (is_orthographic) {
    camera.set_projection(v1::Camera::PROJECTION_ORTHOGRAPHIC);
    camera.set_ortho_height(2 * height);
  } else {
    camera.set_fov_degrees(2 * glm::degrees(std::atan(height)));
  }
  return camera;
}

/// The file's angles span the whole cone. Maya and 3ds Max give a second one among their extras.
void set_cone(pugi::xml_node source, bool is_from_blender, v1::Light& light) {
  const double angle = number(source, {"hotspot_beam", "falloff_angle"}).value_or(180) / 2;
  const double exponent = number(source, {"falloff_exponent"}).value_or(0);
  double other = angle;
  if (const auto outer = number(source, {"outer_cone", "decay_falloff", "falloff"})) {
    other = *outer / 2;
  } else if (const auto penumbra = number(source, {"penumbra_angle"})) {
    other = angle + *penumbra;
  } else if (is_from_blender) {
    other = angle * (1 - exponent);  // There it is the part of the cone that fades.
  } else if (exponent > 0) {
    // Where that power of the cosine starts to show.
    other = std::min(angle, glm::degrees(std::acos(std::pow(0.9, 1 / exponent))));
  }
  light.set_inner_cone_degrees(std::max(std::min(angle, other), 0.0));
  light.set_outer_cone_degrees(std::max({angle, other, 0.0}));
}

std::optional<v1::Light> read_light(pugi::xml_node source, bool is_from_blender) {
  const pugi::xml_node kind = source.child("technique_common").first_child();
  const std::string_view type = kind.name();
  if (type != "point" && type != "spot" && type != "directional") return std::nullopt;
  v1::Light light;
  if (type == "directional") light.set_type(v1::Light::TYPE_DIRECTIONAL);
  if (type == "spot") {
    light.set_type(v1::Light::TYPE_SPOT);
    set_cone(source, is_from_blender, light);
  }
  Rgb color(1);
  std::string_view text = kind.child_value("color");
  for (int i = 0; i < 3 && !text.empty(); ++i) color[i] = parse_real(take_word(text));
  const float intensity = number(source, {"intensity", "multiplier"}).value_or(1);
  set(light.mutable_intensity(), max(color * intensity, 0.F));
  return light;
}

}  // namespace

Optics take_optics(pugi::xml_node root, Output& output) {
  const std::string_view creator =
      root.select_node("asset/contributor/authoring_tool").node().child_value();
  output.assume(fbx_or_collada_light_units(creator));
  Optics defined;
  const auto url = [](pugi::xml_node node) {
    return std::string("#") + node.attribute("id").value();
  };
  for (const pugi::xpath_node& camera : root.select_nodes("library_cameras/camera")) {
    defined[url(camera.node())] = read_camera(camera.node());
  }
  for (const pugi::xpath_node& source : root.select_nodes("library_lights/light")) {
    const auto light = read_light(source.node(), creator.starts_with("Blender"));
    if (light) defined[url(source.node())] = *light;
  }
  Optics used;
  for (const pugi::xpath_node& found :
       root.select_nodes(".//instance_camera | .//instance_light")) {
    pugi::xml_node node = found.parent();
    const auto definition = defined.find(found.node().attribute("url").value());
    if (definition == defined.end()) {
      output.warn("ambient and area lights, and cameras in other files, are left out");
      continue;
    }
    const std::string mark = fmt::format("$splatlight optics {}", used.size());
    if (auto* camera = std::get_if<v1::Camera>(&(used[mark] = definition->second))) {
      if (const std::string name = node.attribute("name").value(); !name.empty())
        camera->set_name(printable(name));
    }
    node.insert_child_before("node", found.node()).append_attribute("name") = mark.c_str();
    found.node().set_name("extra");
  }
  while (root.remove_child("library_cameras") || root.remove_child("library_lights")) {
  }
  return used;
}

}  // namespace splatlight::importer::collada
