#include "core/render/plan.h"

#include <bit>

#include "core/render/adaptive.h"
#include "core/render/denoiser.h"

namespace splatlight {
namespace {

constexpr int kMostSamplesInPass = 32;
constexpr int kMostTimedSamples = 1 << 20;
/// Larger pictures resolve most detail as they are, and would take too much memory.
constexpr double kMostPixelsToEnlarge = 2.5e6;

/// So many of the denoiser's pixels from beyond a panorama's seam are enough to hide it.
constexpr int kPanoramaWrap = 4 * kDenoiserStep;

static_assert(RenderPlan::kBlock == AdaptiveSampler::kBlock &&
              kDenoiserStep == 2 * RenderPlan::kBlock);

constexpr double kPilotShare = 0.025;
constexpr double kPilotPathsInSecond = 20'000;
constexpr double kMostPilotPaths = 250'000;

int sample_count(const RenderSettings& settings, bool denoised) {
  if (settings.samples > 0) return settings.samples;
  if (settings.seconds > 0) return kMostTimedSamples;
  constexpr std::array kDenoised{4, 32, 256};
  return kDenoised[size_t(settings.quality)] * (denoised ? 1 : 8) *
         (settings.mode == Mode::kExact ? 2 : 1);
}

double pixel_count(const RenderSettings& settings) {
  return double(settings.width) * settings.height;
}

size_t pilot_size(const RenderSettings& settings, int samples) {
  const double paths = std::min(kPilotShare * pixel_count(settings) * samples, kMostPilotPaths);
  return size_t(settings.seconds > 0 ? std::min(paths, kPilotPathsInSecond * settings.seconds)
                                     : paths);
}

Rect area_for(const RenderPlan& plan, const RenderSettings& settings,
              Camera::Projection projection) {
  const Rect whole{0, 0, settings.width, settings.height};
  if (!plan.denoised) return plan.region.snapped(RenderPlan::kBlock).overlap(whole);
  const int zoom = plan.may_enlarge ? 2 : 1;
  const int wrap = projection == Camera::Projection::kPanorama ? kPanoramaWrap / zoom : 0;
  return plan.region.snapped(kDenoiserStep / zoom, -kDenoiserRim / zoom)
      .grown(kDenoiserReach / zoom)
      .snapped(kDenoiserStep / zoom)
      .overlap({-wrap, 0, whole.width + 2 * wrap, whole.height});
}

}  // namespace

RenderPlan::RenderPlan(const RenderSettings& settings, Camera::Projection projection)
    : denoised(settings.denoise && has_denoiser()),
      adaptive(settings.mode != Mode::kExact && denoised && settings.samples == 0),
      samples(sample_count(settings, denoised)),
      seconds(settings.seconds),
      may_enlarge(denoised && samples >= kSamplesToEnlarge &&
                  pixel_count(settings) <= kMostPixelsToEnlarge),
      pilot_paths(pilot_size(settings, samples)),
      region(settings.region.value_or(Rect{0, 0, settings.width, settings.height})),
      area(area_for(*this, settings, projection)) {}

std::vector<Rect> RenderPlan::tiles() const {
  constexpr size_t kLeastTiles = 32;
  int side = kTile;
  while (side > kBlock && area.area() < kLeastTiles * size_t(side * side)) side /= 2;
  return area.squares(side);
}

int RenderPlan::next_pass(int done, double elapsed) const {
  const int left = std::min(samples - done, kMostSamplesInPass);
  if (seconds <= 0) {
    const bool probing = adaptive && done < AdaptiveSampler::kProbeSamples;
    return std::min(left, probing ? AdaptiveSampler::kProbeSamples / 2 : std::max(done, 16));
  }
  if (done == 0) return 1;
  const double affordable = (seconds - elapsed) / (elapsed / done);
  return std::min(
      {left, done, int(std::bit_floor(unsigned(std::clamp(affordable + 0.5, 0., double(left)))))});
}

}  // namespace splatlight
