#include "core/render/kept/key_light.h"

#include "core/base/parallel.h"
#include "core/math/quantile.h"
#include "core/render/denoiser.h"
#include "core/render/kept/effort.h"
#include "core/render/kept/key_gatherer.h"
#include "core/render/pilot.h"

namespace splatlight {
namespace {

/// What the denoiser is shown in place of a surface's colour. Light has no texture, but may change
/// where the material does.
float tone_of(const KeyTexel& texel) { return 0.4F + 0.5F * unit_from(mix_bits(texel.material())); }

class KeyMaker {
 public:
  KeyMaker(const Frame& frame, float samples, KeyLight& key, const Control& control)
      : frame_(frame),
        samples_(samples),
        key_(key),
        control_(control),
        area_{0, 0, frame.settings.width, frame.settings.height},
        tiles_(area_.squares(KeyGatherer::kTile)),
        levels_(tiles_.size()),
        least_need_(try_least_need()) {}

  void keep(Lobe lobe, uint32_t KeyTexel::*kept) {
    Picture picture = gather(lobe);
    if (std::ranges::none_of(picture.rgba, [](Vec4 texel) { return texel.w > 0; })) return;
    picture.mirror_around(area_);
    denoise(picture, key_.exposure, frame_.settings.quality, control_, Features::kClean);
    for_ranges(size_t(area_.height), 1, control_, {}, [&](size_t row, size_t) {
      for (int x = 0; x < area_.width; ++x) {
        const Vec4 light = picture.rgba[picture.rect.index(x, int(row))];
        KeyTexel& texel = key_.texels[area_.index(x, int(row))];
        if (light.w > 0)
          texel.*kept = to_shared_exponent(Rgb(light) * key_.exposure / tone_of(texel));
      }
    });
  }

 private:
  /// Where rare paths bring much of the light, most blocks cannot tell so from their own samples.
  float try_least_need() {
    constexpr size_t kTrials = 48;
    constexpr float kNoiseForUsualNeed = 10;
    constexpr float kMost = 4;
    const size_t trials = std::min(kTrials, tiles_.size());
    std::vector<float> noises(trials);
    for_ranges(trials, 1, control_, {}, [&](size_t i, size_t) {
      const Rect& tile = tiles_[(2 * i + 1) * tiles_.size() / (2 * trials)];
      noises[i] = KeyGatherer(frame_, key_, Lobe::kDiffuse, tile, control_).try_noise();
    });
    return smaller(quantile(noises, 0.75F) / kNoiseForUsualNeed, kMost);
  }

  /// As the denoiser takes it. Alpha is 0 where a texel lacks the lobe.
  Picture gather(Lobe lobe) {
    Picture picture{.rect = denoiser_input(area_)};
    picture.rgba.assign(picture.rect.area(), Vec4(0));
    picture.albedo.assign(picture.rect.area(), Rgb(0));
    picture.normal.assign(picture.rect.area(), Vec3(0));
    CounterSum counters;
    for_ranges(tiles_.size(), 1, control_, "keep", [&](size_t tile, size_t) {
      KeyGatherer gatherer(frame_, key_, lobe, tiles_[tile], control_);
      counters.add(
          gatherer.gather(samples_, lobe == Lobe::kDiffuse ? least_need_ : 0, levels_[tile]));
      tiles_[tile].for_each([&](int x, int y) {
        const FilmPixel sums = gatherer.texel(x, y);
        if (max_of(sums.albedo) == 0) return;
        const size_t i = picture.rect.index(x, y);
        picture.albedo[i] = Rgb(tone_of(key_.texels[area_.index(x, y)]));
        picture.rgba[i] = {sums.light / larger(sums.albedo, Rgb(1e-20F)) * picture.albedo[i], 1};
        picture.normal[i] = sums.normal / sums.surfaces;
      });
    });
    key_.counters += counters.total();
    return picture;
  }

  const Frame& frame_;
  float samples_;
  KeyLight& key_;
  const Control& control_;
  Rect area_;
  std::vector<Rect> tiles_;
  std::vector<KeyGatherer::Levels> levels_;
  float least_need_;
};

size_t pilot_paths(const KeyView& key, Quality quality) {
  return std::min(effort_for(quality).pilot_paths, size_t(key.width) * size_t(key.height));
}

}  // namespace

bool keeps_sunlight(const Scene& scene) { return scene.view().lights.suns.size != 1; }

size_t estimate_key_bytes(const KeyView& key, Quality quality) {
  const size_t texels = denoiser_input({0, 0, key.width, key.height}).area();
  return texels * (sizeof(KeyTexel) + sizeof(Vec4) + 2 * sizeof(Vec3)) +
         estimate_guide_bytes(pilot_paths(key, quality)) + estimate_denoiser_bytes(texels);
}

std::shared_ptr<const KeyLight> keep_light(const Scene& scene, const SplatSet& splats,
                                           const KeyView& key, Quality quality, uint32_t seed,
                                           const Control& control) {
  Frame frame{scene,
              SplatUse::plan(scene, &splats, key.camera, Mode::kSplats),
              make_lens(key.camera, scene.model().origin()),
              {.width = key.width, .height = key.height, .quality = quality, .seed = seed}};
  frame.guide = learn_guide(frame, pilot_paths(key, quality), control);
  auto kept = std::make_shared<KeyLight>();
  kept->exposure = auto_exposure(scene, {&key.camera, 1});
  kept->texels.resize(size_t(key.width) * size_t(key.height));
  kept->view = {frame.lens, uint32_t(key.width), uint32_t(key.height), kept->texels,
                1 / kept->exposure};
  KeyMaker maker(frame, key.samples, *kept, control);
  maker.keep(Lobe::kDiffuse, &KeyTexel::diffuse);
  maker.keep(Lobe::kSpecular, &KeyTexel::gloss);
  kept->guide = std::move(frame.guide);
  return kept;
}

}  // namespace splatlight
