// FBX's cameras and lights, before they are placed.
#pragma once

#include <optional>

#include "importer/fbx/objects.h"

namespace splatlight::importer::fbx {

/// `unit` is the file's, in metres.
v1::Camera read_camera(const Object& attribute, double unit, bool is_from_blender);

/// Nothing for a light with an area or a volume.
std::optional<v1::Light> read_light(Object attribute, bool is_from_blender);

}  // namespace splatlight::importer::fbx
