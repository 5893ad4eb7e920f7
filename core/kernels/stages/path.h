// A path, between two stages.
#pragma once

#include "core/kernels/bsdf/bsdf.h"
#include "core/kernels/lights/light_sample.h"
#include "core/kernels/material.h"

namespace splatlight {

/// The glass that a ray is going through.
template <class Real>
struct MediumOf {
  /// The materials that tint it, or kNone: of the innermost volume, and of the one around that.
  Uint<Real> inner = kNone;
  Uint<Real> outer = kNone;

  /// What tints the way to a surface. A volume's inside says so itself, wherever the ray began.
  [[nodiscard]] Uint<Real> absorber(const SurfaceOf<Real>& end,
                                    const MaterialPoint<Real>& material) const {
    return select(end.is_back() && material.is(material_flag::kAbsorbing), end.material, inner);
  }

  /// The medium beyond a surface, in the lanes that are `crossing` it.
  [[nodiscard]] MediumOf beyond(Mask<Real> crossing, const SurfaceOf<Real>& surface,
                                const MaterialPoint<Real>& material) const {
    const Mask<Real> changes = crossing && material.is(material_flag::kSolid);
    const Uint<Real> entered = select(material.fills_a_volume(), surface.material, kNone);
    return {select(changes, select(surface.is_back(), outer, entered), inner),
            select(changes, select(surface.is_back(), kNone, inner), outer)};
  }
};

/// Follows a ray through solid glass, to tell a pane, which hardly turns it, from a lens.
template <class Real>
struct PaneTestOf {
  Vector3<Real> entry{0};

  /// Whether the glass that the ray has crossed, up to this surface, was a pane.
  Mask<Real> cross(const SurfaceOf<Real>& surface, const MaterialPoint<Real>& material) {
    const Mask<Real> solid = material.is(material_flag::kSolid);
    const Mask<Real> straight =
        length_squared(entry) == 0 || dot(entry, surface.normal) > kPaneCosine;
    entry = select(solid, select(surface.is_back(), Vector3<Real>(0), surface.normal), entry);
    return !solid || !surface.is_back() || straight;
  }
};

namespace path_flag {
/// The low bits are the lobes that it omits at its next vertex.
constexpr uint32_t only(Lobe lobe) { return kAllLobes & ~bit_of(lobe); }
inline constexpr uint32_t kOmitsSuns = 1U << 4;   ///< At its next vertex.
inline constexpr uint32_t kFromCamera = 1U << 5;  ///< Nothing has scattered it yet.
/// It gathers the light that one lobe reflects, to be kept. It looks straight through clear glass,
/// and takes no emission on its way.
inline constexpr uint32_t kKeepsLight = 1U << 6;
/// A path loses these when it is scattered.
inline constexpr uint32_t kUntilScattered = kAllLobes | kOmitsSuns | kFromCamera | kKeepsLight;
inline constexpr uint32_t kSeeksFeatures = 1U << 7;  ///< It has yet to give the denoiser a Feature.
inline constexpr uint32_t kSmoothsGlass = 1U << 8;   ///< See kClearRoughness.
}  // namespace path_flag

template <class Real>
struct PathOf {
  SegmentOf<Real> segment{};
  Vector3<Real> throughput{1};
  SamplerOf<Real> sampler{};
  Uint<Real> sample = 0U;  ///< Its number for the recorder. The halves of a split path share it.
  Uint<Real> flags = 0U;
  Uint<Real> note = 0U;  ///< The termination's own.

  /// Where light was last sampled, and the pdf with which the path left there. That is infinite if
  /// no light sample could have taken the way that the path has since.
  ReceiverOf<Real> receiver{};
  Real pdf = kInfinity;
  PaneTestOf<Real> pane{};
  MediumOf<Real> medium{};

  /// At its first wide bounce: what was left of it, and the guide's radiance there, or 0.
  Real first_throughput = 1;
  Real first_radiance = 0;
  Real pdf_ratio = 1;  ///< Of all its bounces together.
  Real spread = 0;
  Real footprint = 0;       ///< At the ray's origin, or at the surface that it has reached.
  Uint<Real> steps = 0U;    ///< Surfaces met so far.
  Uint<Real> bounces = 0U;  ///< Those of them that widened it.

  static constexpr uint32_t kMostSteps = 512;
  /// What a step uses each of its sampler's dimensions for. The lights take one for each LightKind.
  enum Use : uint32_t { kDirection, kAlphaAndRoulette, kLights, kUses = kLights + 3 };

  [[nodiscard]] Uint<Real> dimension(uint32_t use) const {
    constexpr uint32_t kCameraDimensions = 2;
    return steps * uint32_t(kUses) + (kCameraDimensions + use);
  }
  /// The share of its sample that it is, where blended surfaces have split that.
  [[nodiscard]] Real coverage() const {
    return select(has(flags, path_flag::kFromCamera), max_of(throughput), 1.F);
  }
  /// Where the guide's radiance is this, or 0. See kFading.
  [[nodiscard]] Real importance(Real radiance) const {
    const Real brighter =
        select(first_radiance > 0 && radiance > 0, radiance / first_radiance, 1.F);
    return kFading * max_of(throughput) / first_throughput *
           sqrt(smaller(larger(brighter, kLeastBrightening), kMostBrightening));
  }
};
using Path = PathOf<float>;

}  // namespace splatlight
