#include "core/render/tile.h"

#include <utility>

#include "core/scene/materials/surface.h"

namespace splatlight {
namespace {

/// The owner of a path that has told its pixel of a surface.
constexpr uint32_t kReported = ~0U;

class PixelPaths : public SplatPaths {
 public:
  PixelPaths(const Shot& shot, FilmPixel* pixels)
      : SplatPaths(shot.scene, shot.splats), shot_(shot), pixels_(pixels) {}

 private:
  void on_scatter(Path& path, const Contact& contact, const Coating& coating, const Bsdf& bsdf,
                  const Scatter& next) override {
    if (path.owner == kReported) return;
    if (coating.roughness < 0.1F && !coating.is_matte() && next.spread < 0.1F) return;
    FilmPixel& pixel = pixels_[std::exchange(path.owner, kReported)];
    pixel.albedo += path.throughput * guide_color(contact, coating);
    pixel.normal += coating.normal;
    pixel.position += contact.position;
    pixel.surfaces += 1;
    if (!shot_.shares_diffuse_light) return;
    pixel.diffuse += path.throughput * bsdf.diffuse_albedo();
    if (next.lobe != Lobe::kDiffuse) return;
    // A sample lost below the true surface brings nothing, but counts.
    pixel.gather_weight += path.throughput * bsdf.diffuse_albedo() / bsdf.chance(Lobe::kDiffuse);
    path.sum = &pixel.gathered;
  }

  void on_escape(Path& path, Rgb radiance) override {
    if (path.from_camera && shot_.settings.transparent) {
      pixels_[path.owner].missed += 1;
      return;
    }
    path.add(radiance);
    if (path.owner == kReported) return;
    pixels_[path.owner].albedo += path.throughput * radiance / (0.5F + max_of(radiance));
  }

  /// What tells the denoiser which detail to keep.
  [[nodiscard]] Rgb guide_color(const Contact& contact, const Coating& coating) const {
    if (!contact) return coating.color;
    const Material& material = contact.material();
    const Surface surface(scene_.model().images(), contact.hit);
    if (material.unlit) return surface.base_color();
    if (!is_emissive(material)) return coating.color;
    return max(coating.color, surface.emission() / max_of(material.emission));
  }

  const Shot& shot_;
  FilmPixel* pixels_;
};

}  // namespace

void sample_tile(const Shot& shot, const Rect& tile, int first, int end, Film& film) {
  const RenderSettings& settings = shot.settings;
  FilmPixel* corner = &film.at(tile.x, tile.y);
  PixelPaths paths(shot, corner);
  const Vec2 pixel_size = 1.F / Vec2(settings.width, settings.height);
  for (int y = tile.y; y < tile.y + tile.height; ++y) {
    for (int x = tile.x; x < tile.x + tile.width; ++x) {
      FilmPixel& pixel = film.at(x, y);
      const uint32_t seed = mix_bits(mix_bits(settings.seed, uint32_t(y)), uint32_t(x));
      for (int index = first; index < end; ++index) {
        const Sampler sampler{seed, uint32_t(index)};
        Vec2 within = sampler.get(0);
        if (settings.filter == Filter::kTent) {
          within = 0.5F + Vec2(sample_tent(within.x), sample_tent(within.y));
        }
        const Vec2 aperture = shot.lens.has_aperture() ? sampler.get(1) : Vec2(0);
        paths.add({.ray = shot.lens.ray((Vec2(x, y) + within) * pixel_size, aperture),
                   .sampler = sampler,
                   .sum = &pixel.light,
                   .owner = uint32_t(&pixel - corner),
                   .from_camera = true});
      }
      if (paths.size() >= Wavefront::kBatch) paths.run(Coherent::kYes);
    }
  }
  paths.run(Coherent::kYes);
}

}  // namespace splatlight
