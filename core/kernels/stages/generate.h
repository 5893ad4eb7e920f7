// The first stage of a picture: from pixel samples to camera paths.
#pragma once

#include "core/kernels/lens.h"
#include "core/kernels/stages/queues.h"

namespace splatlight {

template <class Real>
struct PixelSampleOf {
  Uint<Real> x, y, index;
};
using PixelSample = PixelSampleOf<float>;

/// What stays the same over a picture's camera rays.
struct Sensor {
  Lens lens;
  Vec2 pixel_size;  ///< On a film of 1 by 1.
  uint32_t seed;
  bool tent;        ///< The filter. Otherwise it is a box.
  uint32_t flags;   ///< Of the paths.
  uint32_t medium;  ///< That they start in.
};

/// Appends a path, numbered as its sample is, and the quarter of the pixel's filter that it is
/// from.
template <class Real>
void generate(const Sensor& sensor, const Queue<PixelSample>& samples, Queue<Path>& paths,
              Queue<uint32_t>& quarters) {
  samples.for_lanes<Real>([&](size_t first, Mask<Real> live) {
    const PixelSampleOf<Real> pixel = samples.load<Real>(first);
    const SamplerOf<Real> sampler{mix_bits(mix_bits(Uint<Real>(sensor.seed), pixel.y), pixel.x),
                                  pixel.index};
    const Vector2<Real> u = sampler.get(0U);
    const Vector2<Real> within =
        sensor.tent ? Vector2<Real>(sample_tent(u.x), sample_tent(u.y)) + Real(0.5F) : u;
    const Vector2<Real> film = (Vector2<Real>(to_real(pixel.x), to_real(pixel.y)) + within) *
                               Vector2<Real>(sensor.pixel_size);
    const Vector2<Real> aperture = sensor.lens.aperture_radius > 0 ? sampler.get(1U) : u;
    paths.append<Real>({.segment = {sensor.lens.ray(film, aperture)},
                        .sampler = sampler,
                        .sample = lane_numbers<Real>() + uint32_t(first),
                        .flags = sensor.flags,
                        .medium = {sensor.medium}},
                       live);
    quarters.append<Real>(select(u.x < 0.5F, 0U, 1U) + select(u.y < 0.5F, 0U, 2U), live);
  });
}

}  // namespace splatlight
