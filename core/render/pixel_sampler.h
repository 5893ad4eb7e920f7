// Runs samples of pixels through the integrator, a batch at a time.
#pragma once

#include <functional>

#include "core/integrator/integrator.h"
#include "core/kernels/stages/generate.h"
#include "core/render/film.h"

namespace splatlight {

/// Samples that have been traced. One whose light was not finite has sums of 0, `samples` too.
struct SampleBatch {
  /// Added to a path's sample number, it keeps what the path finds apart: in `set_apart`.
  static constexpr uint32_t kApart = Integrator::kBatch;

  Queue<PixelSample> pixels;
  Queue<Vec2> places;  ///< In the unit square that a pixel's filter is sampled from.
  std::vector<FilmPixel> sums;
  std::vector<uint32_t> rays;  ///< That each has traced in the scene, shadow rays aside.

  [[nodiscard]] const FilmPixel& set_apart(size_t sample) const { return sums[kApart + sample]; }
};

/// A sample depends on the arguments, its pixel and its index alone. Not safe to share between
/// threads.
class PixelSampler : Recorder {
 public:
  using Sink = std::function<void(const SampleBatch&)>;

  /// It refers to the scene, the termination and the control.
  PixelSampler(const Scene& scene, const PathOptions& options, Termination& termination,
               const Control& control, Sink sink);

  /// For the samples that are added from now on.
  void aim(const Sensor& sensor);
  /// The samples from `first` up to `end`.
  void add(int x, int y, int first, int end) {
    for (int index = first; index < end; ++index) {
      batch_.pixels.push({uint32_t(x), uint32_t(y), uint32_t(index)});
      if (batch_.pixels.size == Integrator::kBatch) flush();
    }
  }
  /// Of surfaces that coincide, which one a camera ray meets can depend on the rays in its packet.
  /// The samples after this share none with those before.
  void end_packet() {
    constexpr size_t kPacket = 8;
    if (batch_.pixels.size % kPacket != 0) flush();
  }
  /// Traces all that has been added, and gives it to the sink.
  void flush();

  /// Of a path that is being traced.
  [[nodiscard]] PixelSample pixel_of(uint32_t sample) const { return batch_.pixels[sample]; }
  [[nodiscard]] const Counters& counters() const { return integrator_.counters; }

 private:
  /// The order in which a sample's paths report depends on the lanes and on the batch. Doubles add
  /// floats without rounding, so that it does not show.
  struct ExactSums {
    glm::dvec3 light, albedo, normal;
    double missed, surfaces;

    [[nodiscard]] FilmPixel rounded(float samples) const {
      return {light, albedo, normal, samples, float(missed), float(surfaces)};
    }
  };

  void on_hits(const Queue<Path>& paths, const Queue<Hit>& hits) override;
  void on_light(const Queue<Contribution>& contributions) override;
  void on_features(const Queue<Feature>& features) override;

  const Stages& stages_;
  const Control& control_;
  Sink sink_;
  Integrator integrator_;
  Sensor sensor_{};
  SampleBatch batch_;
  std::vector<ExactSums> sums_;
};

}  // namespace splatlight
