#include "core/render/kept/traced_light.h"

#include "core/base/parallel.h"
#include "core/base/table.h"

namespace splatlight {
namespace {

/// Each is twice as blurred as the last.
constexpr int kLevels = 4;
static_assert((1 << kLevels) + kLevels <= kTracedLightReach);
/// Pixels count a quarter for each other if the square of their normals' difference is this.
constexpr float kUnlikeNormals = 0.05F;
/// Detail is kept as far as its energy exceeds so many times that of the noise.
constexpr float kSignificance = 3;

/// Weighted sums of the pixels around one.
struct Blurred {
  Rgb light{0}, albedo{0};
  float variance = 0;  ///< Of the light's brightness.
  float squares = 0;   ///< What that would be, were the variance of each sample's radiance 1.

  [[nodiscard]] Rgb radiance() const { return light / larger(albedo, Rgb(1e-20F)); }
};

/// The pixels that have traced light.
struct Sparse {
  Rect rect;
  std::vector<uint32_t> pixels, numbers;
  std::vector<Vec3> normals;

  /// Calls `visit(number, weight)` for each of a pixel and the eight that lie `step` around it.
  void around(size_t number, int step, auto visit) const {
    const int x = int(pixels[number] % uint32_t(rect.width));
    const int y = int(pixels[number] / uint32_t(rect.width));
    for (int row = y - step; row <= y + step; row += step) {
      for (int column = x - step; column <= x + step; column += step) {
        if (row < 0 || row >= rect.height || column < 0 || column >= rect.width) continue;
        const uint32_t other = numbers[size_t(row) * size_t(rect.width) + size_t(column)];
        if (other == kNone) continue;
        const float alike =
            1 / square(1 + length_squared(normals[number] - normals[other]) / kUnlikeNormals);
        visit(other, alike * (row == y ? 0.5F : 0.25F) * (column == x ? 0.5F : 0.25F));
      }
    }
  }
};

}  // namespace

void add_filtered(const std::vector<TracedLight>& traced, Picture& picture,
                  const Control& control) {
  Sparse sparse{picture.rect, {}, std::vector<uint32_t>(traced.size(), kNone), {}};
  std::array<std::vector<Blurred>, kLevels + 1> levels;
  for (uint32_t i = 0; i < traced.size(); ++i) {
    const TracedLight& sums = traced[i];
    if (!(mean_of(sums.albedo) > 1e-6F)) continue;
    sparse.numbers[i] = uint32_t(sparse.pixels.size());
    sparse.pixels.push_back(i);
    sparse.normals.push_back(sums.normal / mean_of(sums.albedo));
    const float even = sums.albedo_squared * square(mean_of(sums.light) / mean_of(sums.albedo));
    levels[0].push_back({sums.light, sums.albedo, larger(sums.light_squared - even, 0.1F * even),
                         sums.albedo_squared});
  }
  const size_t count = sparse.pixels.size();
  const auto each = [&](auto body) {
    for_ranges(count, 4096, control, {}, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) body(i);
    });
  };
  for (size_t level = 0; level < kLevels; ++level) {
    levels[level + 1].resize(count);
    each([&](size_t i) {
      Blurred sum;
      sparse.around(i, 1 << level, [&](size_t other, float weight) {
        const Blurred& part = levels[level][other];
        sum.light += part.light * weight;
        sum.albedo += part.albedo * weight;
        // Neighbours share samples.
        sum.variance += part.variance * weight * (2 * weight);
        sum.squares += part.squares * weight * (2 * weight);
      });
      levels[level + 1][i] = sum;
    });
  }
  std::vector<Rgb> radiance(count);
  each([&](size_t i) { radiance[i] = levels[kLevels][i].radiance(); });
  std::vector<Vec2> evidence(count);
  for (size_t level = kLevels; level-- > 0;) {
    each([&](size_t i) {
      const Blurred& own = levels[level][i];
      // A few dark samples show no variance of their own, so one more is supposed.
      const float doubt = square(own.squares * mean_of(radiance[i]) / mean_of(own.albedo));
      evidence[i] = {square(mean_of(own.light - radiance[i] * own.albedo)), own.variance + doubt};
    });
    each([&](size_t i) {
      Vec2 sum(1e-30F, 0);
      sparse.around(i, 1, [&](size_t other, float weight) { sum += evidence[other] * weight; });
      const float detail = saturate(1 - kSignificance * sum.y / sum.x);
      radiance[i] = blend(radiance[i], levels[level][i].radiance(), detail);
    });
  }
  each([&](size_t i) {
    picture.rgba[sparse.pixels[i]] += Vec4(radiance[i] * levels[0][i].albedo, 0);
  });
}

}  // namespace splatlight
