#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "core/math/distribution.h"
#include "core/math/elementary.h"
#include "core/math/queue.h"
#include "core/math/sampler.h"

namespace splatlight {
namespace {

TEST(Samples, AreStratified) {
  for (uint32_t dimension = 0; dimension < 40; ++dimension) {
    std::array<int, 64> cells{};
    for (uint32_t i = 64; i < 128; ++i) {
      const glm::uvec2 cell(Sampler{5, i}.get(dimension) * 8.F);
      ++cells[cell.x * 8 + cell.y];
    }
    EXPECT_EQ(std::count(cells.begin(), cells.end(), 1), 64) << "dimension " << dimension;
  }
}

TEST(Elementary, FunctionsAgreeWithTheStandardOnes) {
  for (uint32_t i = 0; i < 4096; ++i) {
    const Vec2 u = Sampler{1, i}.get(0);
    const double angle = 2 * std::numbers::pi * u.x;
    ASSERT_LT(distance(unit_circle(u.x), Vec2(std::cos(angle), std::sin(angle))), 5e-6) << u.x;
    ASSERT_NEAR(angle_of(u.x - 0.5F, u.y - 0.5F), std::atan2(u.x - 0.5F, u.y - 0.5F), 1e-6);
    const float power = 200 * u.x - 100;
    ASSERT_NEAR(power_of_two(power) / std::exp2(power), 1, 2e-6) << power;
    ASSERT_NEAR(logarithm_to_two(std::exp2(power)), power, 2e-5);
  }
  EXPECT_EQ(power_of_two(0.F), 1);
  EXPECT_EQ(power_of_two(-kInfinity), 0);
  EXPECT_EQ(angle_of(0.F, 0.F), 0);
}

TEST(Distributions, PickEachItemAsOftenAsItWeighs) {
  EXPECT_TRUE(rc::check([] {
    const auto whole =
        *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 4)));
    const std::vector<float> weights(whole.begin(), whole.end());
    FlatVector<float> steps;
    const auto total = int(append_distribution(weights, steps));
    std::vector<int> picks(whole.size());
    for (int i = 0; i < total; ++i) {
      float u = (float(i) + 0.5F) / float(total);
      ++picks[Distribution<float>{steps, 0, uint32_t(whole.size())}.pick(u)];
    }
    RC_ASSERT(picks == whole);
  }));
}

TEST(Queues, KeepTheirRecordsInOrderAsTheyGrowAndShrink) {
  EXPECT_TRUE(rc::check([](std::vector<uint32_t> seeds) {
    Queue<Sampler> queue;
    for (const uint32_t seed : seeds) queue.push({seed, ~seed});
    queue.filter([&](size_t i) { return queue[i].seed % 3 != 0; });
    std::erase_if(seeds, [](uint32_t seed) { return seed % 3 == 0; });
    RC_ASSERT(queue.size == seeds.size());
    for (size_t i = 0; i < seeds.size(); ++i) {
      RC_ASSERT(queue[i].seed == seeds[i]);
      RC_ASSERT(queue.column(&Sampler::index)[i] == ~seeds[i]);
    }
  }));
}

}  // namespace
}  // namespace splatlight
