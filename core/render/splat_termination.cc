#include "core/render/splat_termination.h"

#include "core/splats/survey.h"

namespace splatlight {
namespace {

// Bits of a path's note.
constexpr uint32_t kOffSplats = 1;  ///< It is somewhere that splats do not cover.
constexpr uint32_t kGoesOn = 2;  ///< Its ray met a splat that cannot stand for the surface there.

bool is_wide(const Path& path) { return path.spread >= kSplatSpread; }

Contribution ending_on(const Path& path, const SplatLight& light) {
  return {path.sample, source::kSurface,
          path.throughput * light.seen_along(path.segment.ray.direction)};
}

}  // namespace

SplatUse SplatUse::plan(const Scene& scene, const SplatSet* set, const Camera& camera, Mode mode) {
  if (mode == Mode::kExact) return {};
  if (mode == Mode::kSplatsOnly) return {.set = set, .only = true, .traced = true};
  const Survey survey = survey_view(scene, *set, camera);
  // A ray that meets no splat is traced again, so in the open most would be traced twice. A view
  // that the splats get wrong only because they were not adjusted is meant to show it.
  return {
      .set = set,
      .traced = survey.escaped < kMostEscaped &&
                ((survey.is_covered() && survey.wrong < kMostWrong) || !set->geometry->adjusted),
      .trusted_radiance = kTrustedBrightness * survey.radiance};
}

void SplatTermination::trace(auto& queue, Pick pick, Counters& counters, auto wants, auto ends) {
  if (traced_.size() < queue.size) {
    traced_.resize(queue.size);
    segments_.resize(queue.size);
    hits_.resize(queue.size);
  }
  size_t count = 0;
  for (uint32_t i = 0; i < queue.size; ++i) {
    if (!wants(i)) continue;
    traced_[count] = i;
    segments_[count++] = queue[i].segment;
  }
  if (count == 0) return;
  counters.splat_rays += count;
  use_.set->geometry->tree.trace(std::span(segments_).first(count), std::span(hits_).first(count),
                                 pick);
  for (const SplatHit& hit : std::span(hits_).first(count)) {
    if (hit) __builtin_prefetch(&use_.set->lighting->lights[hit.splat]);
  }
  ended_.assign(queue.size, 0);
  for (size_t i = 0; i < count; ++i) ended_[traced_[i]] = uint8_t(ends(traced_[i], hits_[i]));
  queue.filter([&](size_t i) { return ended_[i] == 0; });
}

void SplatTermination::scatter_off_splats(Queues& queues, Counters& counters) {
  trace(
      queues.paths, Pick::kOwner, counters, [&](size_t i) { return !is_wide(queues.paths[i]); },
      [&](size_t i, const SplatHit& hit) {
        if (!hit) return false;
        Path path = queues.paths[i];
        const Splat& splat = use_.set->geometry->splats[hit.splat];
        if (!splat.plain || (splat.culled && has(path.flags, path_flag::kFromCamera))) return false;
        path.throughput *= use_.set->lighting->albedos[hit.splat];
        queues.points.push({path,
                            {.position = path.segment.ray.at(hit.t),
                             .normal = splat.normal,
                             .clearance = splat.tolerance() / 4,
                             .material = scene_.model().materials->white()}});
        return true;
      });
}

[[gnu::flatten]] void SplatTermination::before_tracing(Queues& queues, Counters& counters) {
  if (!use_.traced) return;
  if (use_.only) scatter_off_splats(queues, counters);
  const Columns<uint32_t> notes = queues.paths.column(&Path::note);
  trace(
      queues.paths, Pick::kOwner, counters,
      [&](size_t i) {
        return is_wide(queues.paths[i]) && !has(notes[i], kOffSplats) &&
               may_end_on_splats(queues.paths[i]);
      },
      [&](size_t i, const SplatHit& hit) {
        notes.set(i, 0);
        if (!hit) return false;
        const Path path = queues.paths[i];
        const SplatLight& light = use_.set->lighting->lights[hit.splat];
        const bool blurred = use_.only || light.serves(path.footprint + path.spread * hit.t, hit.t);
        notes.set(i, blurred ? 0 : kGoesOn);
        if (!light.plain || !blurred || max_of(light.mean) > use_.trusted_radiance) return false;
        queues.contributions.push(ending_on(path, light));
        return true;
      });
}

[[gnu::flatten]] void SplatTermination::before_shading(Queues& queues) {
  if (use_.set == nullptr) return;
  const SplatTree& tree = use_.set->geometry->tree;
  const Columns<uint32_t> notes = queues.points.column(&ShadingPoint::path).column(&Path::note);
  // From a nook that no first ray reached, rays would cross its walls, which have no splats.
  if (use_.traced && !use_.only) {
    finder_.find(
        tree, &SplatTree::locate_any, queues.points,
        [](const ShadingPoint& point) { return point.path.spread == 0; },
        [&](size_t i, uint32_t splat) { notes.set(i, splat == kNone ? kOffSplats : 0); });
  }

  ended_.assign(queues.points.size, 0);
  finder_.find(
      tree, &SplatTree::locate, queues.points,
      [](const ShadingPoint& point) {
        return point.path.spread > 0 && !has(point.path.note, kGoesOn) && point.surface &&
               may_end_on_splats(point.path);
      },
      [&](size_t i, uint32_t splat) {
        notes.set(i, splat == kNone ? kOffSplats : 0);
        if (splat == kNone) return;
        const SplatLight& light = use_.set->lighting->lights[splat];
        if (!light.serves(queues.points[i].path.footprint, queues.points[i].surface.hit.t)) return;
        queues.contributions.push(ending_on(queues.points[i].path, light));
        ended_[i] = 1;
      });
  queues.points.filter([&](size_t i) { return ended_[i] == 0; });
}

/// Rays that meet no splat, or one that may let light through, are left to the scene: it says
/// whether they met the sky or a hole.
void SplatTermination::before_shadows(Queues& queues, Counters& counters) {
  if (!use_.only) return;
  trace(
      queues.shadow_rays, Pick::kNearest, counters, [](size_t) { return true; },
      [&](size_t i, const SplatHit& hit) {
        const ShadowRay shadow = queues.shadow_rays[i];
        const auto& [ray, length] = shadow.segment;
        const Splat* splat = hit ? &use_.set->geometry->splats[hit.splat] : nullptr;
        const bool clear =
            hit ? Crossing(*splat, ray).is_same_point(*splat, length) : length < kInfinity;
        if (clear) queues.contributions.push({shadow.sample, source::kShadowRay, shadow.light});
        return clear || (hit && splat->plain);
      });
}

}  // namespace splatlight
