// The thresholds that depend on each other. Read a whole section before changing one of its
// numbers, and run `./run bench --only fidelity --only release` afterwards.
#pragma once

namespace splatlight {

// ---- Spread: the half-width, in radians, of the bundle of rays that a path stands for. It only
// grows along a path, and kGuidedSpread < kSplatSpread < kDiffuseSpread. The *footprint* is the
// bundle's radius; a path may end on a splat once that is larger than the splat.

/// Of a diffuse bounce, and the most that any lobe counts for. It ends two radii from a splat.
inline constexpr float kDiffuseSpread = 0.5F;
/// Narrower bundles are not traced against splats, whose outlines they would show.
inline constexpr float kSplatSpread = 0.25F;
/// Narrower lobes aim better than a guide can.
inline constexpr float kGuidedSpread = 0.1F;

// ---- Roughness, as glTF gives it. GGX's alpha is its square.

/// Facets whose alpha is less than this are one mirror.
inline constexpr float kSmoothAlpha = 1e-3F;
/// In the splat modes, glass up to this roughness counts as smooth once a path has left an opaque
/// surface. Shadow rays then pass through it, so a window does not turn the sun into fireflies.
inline constexpr float kClearRoughness = 0.2F;
/// A surface is *matte*, and one colour can stand for it, if it is at least this rough or reflects
/// less than that head on, and if less than the last of its light goes through it.
inline constexpr float kMatteRoughness = 0.7F;
inline constexpr float kMatteReflectance = 0.15F;
inline constexpr float kMatteTransmission = 0.1F;
/// A smoother surface that is not matte shows another to the denoiser.
inline constexpr float kMirrorRoughness = 0.1F;
/// Solid glass is a pane, which hardly turns light, if the cosine between its faces exceeds this.
inline constexpr float kPaneCosine = 0.985F;

// ---- The shadow's edge on a coarse mesh. Shadow rays that graze a triangle start from the smooth
// surface above it, so that its neighbours' flat faces do not shade it.

/// The cosine below which a ray counts as grazing.
inline constexpr float kGrazingCosine = 0.15F;
/// Normals that lean further from their triangle, as on a smoothed box, describe no surface.
inline constexpr float kSmoothCosine = 0.75F;

// ---- Roulette. A path's *importance* is kFading times its throughput over that after its first
// wide bounce, times the root of how much brighter the guide says that its surroundings are now.
// Below 1 it is the chance to go on; from kHeavy on, the path is split. kFading < kHeavy / 2, or
// plain paths would split.

inline constexpr float kFading = 1.7F;
inline constexpr float kHeavy = 3.5F;
/// A first bounce counts as at least this bright, since a darker surface shows little noise.
inline constexpr float kDarkestBounce = 0.05F;
/// The bounds on "how much brighter", since a cell holds both light and shade. With kHeavy, the
/// second bounds how many paths one can become.
inline constexpr float kLeastBrightening = 0.25F;
inline constexpr float kMostBrightening = 64;
/// The share of diffuse samples that follow a guide. The rest find what it does not know of, and
/// each gains a weight of up to 1 / (1 - kGuideTrust), which splitting then evens out.
inline constexpr float kGuideTrust = 0.5F;
/// A shadow ray is always traced if its light, times the root of its cell's visibility, is this
/// share of its pixel's brightness. Fainter ones are traced by chance.
inline constexpr float kFaintLight = 0.25F;
/// These bound the noise where the guide is wrong: most tightly where the camera sees it.
inline constexpr float kLeastShadowRayChance = 0.02F;
inline constexpr float kLeastVisibility = 0.001F;
inline constexpr float kLeastVisibilityInView = 0.06F;

// ---- Kept light.

/// Light is kept over the colour that reflects it, so no channel of that may be darker.
inline constexpr float kDarkestKept = 0.02F;
/// A texel's light stands for points within so many of its widths of its plane, whose normals are
/// within this cosine of its own.
inline constexpr float kKeptThickness = 1;
inline constexpr float kKeptCosine = 0.5F;
/// A texel counts by what its affinity, times its bilinear weight, exceeds this. The best of four
/// on one flat surface has at least a quarter.
inline constexpr float kLeastKeptWeight = 0.12F;
/// Kept gloss serves a line of sight within this many of the lobe's alphas of its keys', and fades
/// out by half as much again. Between two keys most of the difference cancels, so the square of
/// what does not counts so many times more.
inline constexpr float kKeptLobeWidth = 1.2F;
inline constexpr float kOneSidedParallax = 4;
/// What is not kept is traced by chance, and filtered, if it reflects less than this. At a path's
/// first surfaces, sharp reflections are followed down to less, and stay sharp. Deeper in glass,
/// that would take too many rays.
inline constexpr float kFaintLobe = 0.2F;
inline constexpr float kFaintReflection = 0.035F;
inline constexpr unsigned kClearSteps = 2;
/// A key view fades out over one such part of its height.
inline constexpr float kKeptRims = 16;

// ---- The same surface. A splat's *tolerance* is how far a point may lie from its plane. Probes
// stay within half of it, and take a surface for the splat's own more strictly than lookups do, so
// that whatever a splat was trimmed to is found again.

/// Over the splat's fitted radius.
inline constexpr float kTolerance = 0.15F;
/// Along a ray that grazes more than this cosine, the tolerance grows no further.
inline constexpr float kToleranceCosine = 0.2F;
/// The least cosine between the normals of a splat and of a point that it stands for.
inline constexpr float kOwnerCosine = 0.5F;
/// The same, for fitting and probing.
inline constexpr float kAlikeCosine = 0.8F;

// ---- Coverage, as shares of a view's test rays. A build aims at kGoodEnough wrong rays from its
// own views, well under kMostWrong, so that views near them are served too.

inline constexpr double kGoodEnough = 0.0145;
/// A view needs another set if more rays start or end without a splat, or end on one too large.
inline constexpr float kMostUncovered = 0.2F;
inline constexpr float kMostCoarse = 0.4F;
/// Rays are traced against the splats unless more end wrongly, or escape and so are traced twice.
inline constexpr float kMostWrong = 0.05F;
inline constexpr float kMostEscaped = 0.3F;
/// If more escape, paths are too short for another set to repay its build.
inline constexpr float kOpenView = 0.5F;
/// A ray that ends on a splat so many times brighter than the view's mean is traced again. With
/// kMostWrong, it bounds what can leak through holes.
inline constexpr float kTrustedBrightness = 10;

}  // namespace splatlight
