#include "core/render/tile.h"

#include "core/render/pixel_sampler.h"

namespace splatlight {

Sensor Frame::sensor(Jitter jitter, uint32_t flags) const {
  return {lens,   Vec2(settings.width, settings.height), settings.seed,
          jitter, path_flag::kFromCamera | flags,        scene.medium_at(lens.position)};
}

Counters sample_tile(const Frame& frame, std::span<const SampleRun> runs, Film& film,
                     const Control& control) {
  const auto expose = [&](const SampleBatch& batch) {
    for (size_t i = 0; i < batch.pixels.size; ++i) {
      const Vec2 place = batch.places[i];
      const uint32_t quarter = (place.x < 0.5F ? 0 : 1) + (place.y < 0.5F ? 0 : 2);
      film.at(int(batch.pixels[i].x), int(batch.pixels[i].y), quarter).add(batch.sums[i]);
    }
  };
  SplatTermination termination(frame.scene, frame.splats);
  PixelSampler sampler(frame.scene, frame.path_options(), termination, control, expose);
  sampler.aim(frame.sensor(frame.settings.filter == Filter::kTent ? Jitter::kTent : Jitter::kBox,
                           frame.settings.denoise ? path_flag::kSeeksFeatures : 0));
  for (const SampleRun& run : runs) {
    run.pixels.for_each([&](int x, int y) { sampler.add(x, y, run.first, run.end); });
    sampler.end_packet();
  }
  sampler.flush();
  return sampler.counters();
}

}  // namespace splatlight
