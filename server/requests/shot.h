// Checks a render request and fills in its defaults.
#pragma once

#include "core/render/render.h"
#include "server/requests/limits.h"
#include "splatlight/v1/service.pb.h"

namespace splatlight::server {

/// One picture to take, in the form that core trusts.
struct Shot {
  Camera camera;            ///< Its aspect is the picture's.
  RenderSettings settings;  ///< Its region is set.
};

/// A camera that has no aspect gets 16:9, or 2:1 if it is a panorama.
Camera with_aspect(Camera camera);

/// Throws BadInput and LimitExceeded.
Shot check_shot(const v1::RenderRequest& request, const Camera& default_camera,
                const Limits& limits);

}  // namespace splatlight::server
