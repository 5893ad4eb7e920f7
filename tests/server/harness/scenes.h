// Small scenes and requests.
#pragma once

#include "splatlight/v1/service.pb.h"

namespace splatlight::harness {

v1::Camera camera_at(double x, double y, double z);

/// A closed, glowing cube around zero, with a camera inside. Each variant has its own colour.
v1::Scene room(int variant = 0);
/// Gives the scene's first material a plain texture that takes so much memory.
void add_texture(v1::Scene& scene, uint32_t mebibytes);

/// The name and digest of these contents.
v1::File file_of(const std::string& name, const std::string& bytes);
/// A job of few rays, whose scene must be uploaded.
v1::CreateJobRequest job_request(const v1::Scene& scene);
/// A small picture of few samples that is not denoised.
v1::RenderRequest small_render(const std::string& job, v1::Mode mode = v1::MODE_UNSPECIFIED);
/// Renders until it is cancelled.
v1::RenderRequest endless_render(const std::string& job);

}  // namespace splatlight::harness
