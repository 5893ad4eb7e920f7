// The first stage of a picture: from pixel samples to camera paths.
#pragma once

#include "core/kernels/lens.h"
#include "core/kernels/stages/queues.h"

namespace splatlight {

template <class Real>
struct PixelSampleOf {
  Uint<Real> x, y, index;  ///< Beyond its sides a panorama repeats, and `x` may be negative.
};
using PixelSample = PixelSampleOf<float>;

/// How a pixel's samples lie around its centre.
enum class Jitter : uint8_t { kCentre, kBox, kTent };

/// What stays the same over a picture's camera rays.
struct Sensor {
  Lens lens;
  Vec2 size;  ///< In pixels.
  uint32_t seed;
  Jitter jitter;
  uint32_t flags;   ///< Of the paths.
  uint32_t medium;  ///< That they start in.
};

/// Appends a path, numbered as its sample is, and its place in the unit square that the pixel's
/// filter is sampled from.
template <class Real>
void generate(const Sensor& sensor, const Queue<PixelSample>& samples, Queue<Path>& paths,
              Queue<Vec2>& places) {
  samples.for_lanes<Real>([&](size_t first, Mask<Real> live) {
    const PixelSampleOf<Real> pixel = samples.load<Real>(first);
    Real column = to_real(pixel.x);
    if (sensor.lens.projection == Projection::kPanorama)
      column -= sensor.size.x * floor((column + 0.5F) / sensor.size.x);
    const SamplerOf<Real> sampler{
        mix_bits(mix_bits(Uint<Real>(sensor.seed), pixel.y), to_uint(column)), pixel.index};
    const Vector2<Real> u =
        sensor.jitter == Jitter::kCentre ? Vector2<Real>(0.5F) : sampler.get(0U);
    const Vector2<Real> within =
        sensor.jitter == Jitter::kTent
            ? Vector2<Real>(sample_tent(u.x), sample_tent(u.y)) + Real(0.5F)
            : u;
    const Vector2<Real> film =
        (Vector2<Real>(column, to_real(pixel.y)) + within) * Vector2<Real>(1.F / sensor.size);
    const Vector2<Real> aperture = sensor.lens.aperture_radius > 0 ? sampler.get(1U) : u;
    paths.append<Real>({.segment = {sensor.lens.ray(film, aperture)},
                        .sampler = sampler,
                        .sample = lane_numbers<Real>() + uint32_t(first),
                        .flags = sensor.flags,
                        .medium = {sensor.medium}},
                       live);
    places.append<Real>(u, live);
  });
}

}  // namespace splatlight
