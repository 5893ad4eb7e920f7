#include "core/render/denoiser.h"

#include <tbb/task_arena.h>

#include <OpenImageDenoise/oidn.hpp>
#include <string>

namespace splatlight {

bool has_denoiser() { return true; }

void denoise(Picture& picture, float scale, Quality quality, const Control& control,
             Features features) {
  const LightCells noisy(picture, control);
  oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
  if (device) {
    device.set("numThreads", tbb::this_task_arena::max_concurrency());
    device.set("setAffinity", false);
    device.commit();
    const auto width = size_t(picture.rect.width);
    const auto height = size_t(picture.rect.height);
    oidn::FilterRef filter = device.newFilter("RT");
    for (const char* name : {"color", "output"}) {
      filter.setImage(name, picture.rgba.data(), oidn::Format::Float3, width, height, 0,
                      sizeof(Vec4));
    }
    filter.setImage("albedo", picture.albedo.data(), oidn::Format::Float3, width, height);
    filter.setImage("normal", picture.normal.data(), oidn::Format::Float3, width, height);
    filter.set("hdr", true);
    filter.set("cleanAux", features == Features::kClean);
    filter.set("inputScale", scale);
    filter.set("maxMemoryMB", int(denoiser_megabytes(width * height)));

    filter.set("quality",
               quality == Quality::kDraft ? oidn::Quality::Fast : oidn::Quality::Balanced);
    filter.setProgressMonitorFunction(
        [](void* data, double fraction) {
          const auto& watcher = *static_cast<const Control*>(data);
          if (watcher.on_progress) watcher.on_progress("denoise", float(fraction));
          return !watcher.stop.stop_requested();
        },
        const_cast<Control*>(&control));
    filter.commit();
    filter.execute();
  }
  control.check();
  const char* message = nullptr;
  if (device.getError(message) != oidn::Error::None) {
    throw std::runtime_error(std::string("the denoiser failed: ") + message);
  }
  noisy.restore(picture, control);
}

}  // namespace splatlight
