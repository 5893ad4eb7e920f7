#include "core/render/tile.h"

#include <fmt/core.h>

#include "core/kernels/stages/generate.h"

namespace splatlight {
namespace {

/// Keeps each sample apart until it is whole.
class SampleRecorder : public Recorder {
 public:
  explicit SampleRecorder(bool transparent) : transparent_(transparent) {}

  std::vector<FilmPixel> samples;

 private:
  [[nodiscard]] bool is_cut_out(uint32_t from) const {
    return transparent_ && from == source::kBackground;
  }

  void on_light(const Queue<Contribution>& contributions) override {
    for (size_t i = 0; i < contributions.size; ++i) {
      const auto [sample, from, light] = contributions[i];
      if (is_cut_out(from)) {
        samples[sample].missed = 1;
      } else {
        samples[sample].light += light;
      }
    }
  }

  void on_features(const Queue<Feature>& features) override {
    for (size_t i = 0; i < features.size; ++i) {
      const auto [sample, from, albedo, normal] = features[i];
      if (is_cut_out(from)) continue;
      samples[sample].albedo += albedo;
      samples[sample].normal += normal;
      samples[sample].surfaces += float(from == source::kSurface);
    }
  }

  bool transparent_;
};

class TileSampler {
 public:
  TileSampler(const Frame& frame, Film& film, const Control& control)
      : stages_(frame.scene.tracer().stages()),
        sensor_{frame.lens,
                1.F / Vec2(frame.settings.width, frame.settings.height),
                frame.settings.seed,
                frame.settings.filter == Filter::kTent,
                path_flag::kFromCamera | (frame.settings.denoise ? path_flag::kSeeksFeatures : 0),
                frame.scene.medium_at(frame.lens.position)},
        width_(frame.settings.width),
        film_(film),
        control_(control),
        termination_(frame.scene, frame.splats),
        recorder_(frame.settings.transparent),
        integrator_(frame.scene, frame.path_options(), termination_, recorder_) {}

  void add(int x, int y, int index) {
    const int column = x >= 0 && x < width_ ? x : (x % width_ + width_) % width_;
    batch_.push({uint32_t(column), uint32_t(y), uint32_t(index)});
    film_columns_.push_back(x);
    if (batch_.size == Integrator::kBatch) run();
  }

  /// Of surfaces that coincide, which one a camera ray meets can depend on the rays in its packet.
  /// So no packet holds rays of two runs.
  void end_run() {
    constexpr size_t kPacket = 8;
    if (batch_.size % kPacket != 0) run();
  }

  Counters finish() {
    run();
    return integrator_.counters;
  }

 private:
  void run() {
    integrator_.paths().reserve(batch_.size);
    quarters_.reserve(batch_.size);
    stages_.generate(sensor_, batch_, integrator_.paths(), quarters_);
    recorder_.samples.assign(batch_.size, {.samples = 1});
    integrator_.run(Coherent::kYes);
    for (size_t i = 0; i < batch_.size; ++i) {
      const auto [x, y, index] = batch_[i];
      const FilmPixel& sample = recorder_.samples[i];
      if (is_finite(sample.light + sample.albedo + sample.normal)) {
        film_.at(film_columns_[i], int(y), quarters_[i]).add(sample);
      } else {
        ++integrator_.counters.dropped_samples;
        control_.drop(fmt::format("pixel {},{}, sample {}", x, y, index));
      }
    }
    batch_.clear();
    quarters_.clear();
    film_columns_.clear();
  }

  const Stages& stages_;
  Sensor sensor_;
  int width_;
  Film& film_;
  const Control& control_;
  SplatTermination termination_;
  SampleRecorder recorder_;
  Integrator integrator_;
  Queue<PixelSample> batch_;
  Queue<uint32_t> quarters_;
  std::vector<int> film_columns_;
};

}  // namespace

Counters sample_tile(const Frame& frame, std::span<const SampleRun> runs, Film& film,
                     const Control& control) {
  TileSampler sampler(frame, film, control);
  for (const auto& [pixels, first, end] : runs) {
    for (int y = pixels.y; y < pixels.y + pixels.height; ++y) {
      for (int x = pixels.x; x < pixels.x + pixels.width; ++x) {
        for (int index = first; index < end; ++index) sampler.add(x, y, index);
      }
    }
    sampler.end_run();
  }
  return sampler.finish();
}

}  // namespace splatlight
