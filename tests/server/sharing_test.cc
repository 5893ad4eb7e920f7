// The cache, its leases and the scheduler, without a server around them.
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <future>
#include <latch>
#include <random>

#include "server/errors.h"
#include "server/sharing/lease.h"
#include "server/sharing/outbox.h"
#include "server/sharing/scheduler.h"
#include "tests/server/harness/eventually.h"

namespace splatlight::server {
namespace {

using harness::eventually;

/// Large enough to hide what the cache adds to each entry.
constexpr size_t kUnit = 1 << 20;

Found<int> put(Lease& lease, const std::string& key, size_t units, const std::string& parent = "") {
  return lease.get<int>(key, [&](Lease& inner) -> Made<int> {
    inner.reserve(units * kUnit);
    return {std::make_shared<int>(int(units)), units * kUnit - 1024, parent};
  });
}

void put(Cache& cache, const std::string& key, size_t units, const std::string& parent = "") {
  Lease lease(cache, {});
  lease.find<int>(parent);
  put(lease, key, units, parent);
}

/// Runs `work(lease)` on a thread of its own, under a lease that is younger than all before it.
template <class Work>
auto in_background(Cache& cache, Work work, std::stop_token stop = {}) {
  return std::async(
      std::launch::async, [work](std::unique_ptr<Lease> lease) { return work(*lease); },
      std::make_unique<Lease>(cache, Control{std::move(stop)}));
}

bool comes_to_queue(const Cache& cache, size_t count) {
  return eventually([&] { return cache.usage().queued == count; });
}

TEST(Cache, EvictsTheLeastRecentlyUsedButNothingInUse) {
  Cache cache(4 * kUnit);
  Lease user(cache, {});
  put(user, "in use", 1);
  for (const char* key : {"a", "b", "c"}) put(cache, key, 1);
  Lease(cache, {}).find<int>("a");
  put(cache, "d", 1);
  EXPECT_FALSE(cache.peek<int>("b"));
  for (const char* key : {"in use", "a", "c", "d"}) EXPECT_TRUE(cache.peek<int>(key)) << key;
}

TEST(Cache, KeepsAParentAsLongAsItsChildren) {
  Cache cache(4 * kUnit);
  put(cache, "parent", 1);
  for (const char* key : {"a", "b"}) put(cache, key, 1, "parent");
  put(cache, "other", 2);
  EXPECT_TRUE(cache.peek<int>("parent") && cache.peek<int>("b") && !cache.peek<int>("a"));
  {
    Lease user(cache, {});
    user.find<int>("b");
    cache.erase("parent");
    EXPECT_FALSE(cache.peek<int>("b"));
    EXPECT_GT(cache.usage().used, 3 * kUnit) << "what is in use still counts";
  }
  EXPECT_LT(cache.usage().used, 2 * kUnit);
}

TEST(Cache, RefusesWhatCannotFitBesideWhatTheLeaseHolds) {
  Cache cache(4 * kUnit);
  Lease lease(cache, {});
  put(lease, "held", 2);
  EXPECT_THROW(lease.reserve(3 * kUnit), LimitExceeded);
  EXPECT_THROW(lease.reserve(SIZE_MAX), LimitExceeded);
  lease.reserve(2 * kUnit);
}

TEST(Cache, QueuesInOrderEvictsNothingMeanwhileAndLetsSmallOnesPass) {
  Cache cache(16 * kUnit);
  put(cache, "idle", 1);
  std::optional<Lease> hog(std::in_place, cache, Control{});
  hog->reserve(10 * kUnit);
  auto large = in_background(cache, [](Lease& lease) { lease.reserve(12 * kUnit); });
  ASSERT_TRUE(comes_to_queue(cache, 1));
  auto medium = in_background(cache, [](Lease& lease) { lease.reserve(4 * kUnit); });
  ASSERT_TRUE(comes_to_queue(cache, 2));
  Lease(cache, {}).reserve(kUnit);
  EXPECT_TRUE(cache.peek<int>("idle"));
  EXPECT_EQ(cache.usage().queued, 2);
  hog.reset();
  large.get();
  medium.get();
}

TEST(Cache, EndsADeadlockByTurningAwayTheYoungest) {
  Cache cache(4 * kUnit);
  std::latch both_hold(2);
  const auto grow = [&](Lease& lease) {
    lease.reserve(kUnit * 3 / 2);
    both_hold.arrive_and_wait();
    lease.reserve(2 * kUnit);
  };
  auto older = in_background(cache, grow);
  auto younger = in_background(cache, grow);
  EXPECT_THROW(younger.get(), Busy);
  older.get();
}

/// A build that goes on until it is let go, and two leases that want it.
struct SharedBuild : testing::Test {
  SharedBuild() {
    const auto want = [this](Lease& lease) {
      return lease.get<int>("key", [this](Lease& inner) -> Made<int> {
        ++builds;
        EXPECT_TRUE(eventually([&] {
          inner.control().report("working", 0);
          return let_go.load();
        }));
        return {std::make_shared<int>(7)};
      });
    };
    leader = in_background(cache, want, stop_leader.get_token());
    EXPECT_TRUE(eventually([&] { return builds == 1; }));
    follower = std::async(std::launch::async, [this, want] {
      Lease lease(cache, {stop_follower.get_token(), [this](auto, float) { follows = true; }});
      return want(lease);
    });
    EXPECT_TRUE(eventually([&] { return follows.load(); }));
  }

  Cache cache{kUnit};
  std::atomic<int> builds = 0;
  std::atomic<bool> follows = false, let_go = false;
  std::stop_source stop_leader, stop_follower;
  std::future<Found<int>> leader, follower;
};

TEST_F(SharedBuild, OutlastsTheCallerThatStartedIt) {
  stop_leader.request_stop();
  let_go = true;
  const Found<int> found = follower.get();
  EXPECT_EQ(*found.value, 7);
  EXPECT_TRUE(found.cached);
  EXPECT_EQ(builds, 1);
}

TEST_F(SharedBuild, OutlastsAFollower) {
  stop_follower.request_stop();
  EXPECT_THROW(follower.get(), Cancelled);
  let_go = true;
  EXPECT_FALSE(leader.get().cached);
}

TEST_F(SharedBuild, StopsWhenAllHaveLeft) {
  stop_leader.request_stop();
  stop_follower.request_stop();
  EXPECT_THROW(leader.get(), Cancelled);
  EXPECT_THROW(follower.get(), Cancelled);
  EXPECT_EQ(cache.usage().used, 0);
}

/// Like a render: a parent, its child, and working memory. Now and then it cancels or erases.
void random_request(Cache& cache, std::minstd_rand random, std::atomic<int>& finished) {
  std::stop_source stop;
  Lease lease(cache, {stop.get_token(), [&, when = random() % 4](auto, float) {
                        if (when == 0) stop.request_stop();
                      }});
  const size_t units = 1 + random() % 4;
  const std::string parent = std::to_string(units);
  try {
    EXPECT_EQ(*put(lease, parent, units).value, units);
    put(lease, parent + "/" + std::to_string(random() % 2), 1, parent);
    lease.reserve((1 + random() % 3) * kUnit);
    if (random() % 8 == 0) cache.erase(parent);
    ++finished;
  } catch (const Busy&) {
  } catch (const Cancelled&) {
  } catch (const LimitExceeded&) {  // It holds both an erased parent and the one made after it.
  }
  EXPECT_LE(cache.usage().used, cache.usage().limit);
}

TEST(Cache, StaysWithinItsLimitAndLosesNothingUnderRandomRequests) {
  std::atomic<int> finished = 0;
  EXPECT_TRUE(rc::check([&](uint32_t seed) {
    Cache cache(8 * kUnit);
    {
      Scheduler scheduler(2, 100);
      for (uint32_t i = 0; i < 12; ++i) {
        scheduler.start(
            [&, i] { random_request(cache, std::minstd_rand(seed + i * 7919), finished); }, [] {});
      }
    }
    for (const char* key : {"1", "2", "3", "4"}) cache.erase(key);
    RC_ASSERT(cache.usage().used == 0U);
  }));
  EXPECT_GT(finished, 100);
}

TEST(Scheduler, GivesEachRequestAnArenaAndRefusesTooMany) {
  std::latch let_go(1);
  std::atomic<int> threads = 0;
  {
    Scheduler scheduler(3, 1);
    scheduler.start([&] { let_go.wait(), threads = tbb::this_task_arena::max_concurrency(); },
                    [&] { EXPECT_EQ(scheduler.running(), 0); });
    EXPECT_THROW(scheduler.start([] {}, [] {}), Busy);
    scheduler.close();
    EXPECT_THROW(scheduler.start([] {}, [] {}), ShuttingDown);
    let_go.count_down();
  }
  EXPECT_EQ(threads, 3);
}

TEST(Outbox, DropsOffersWhenFullAndHoldsBackPushes) {
  Outbox<int> outbox(10);
  outbox.offer(1, 10);
  outbox.offer(2, 1);
  auto pushed = std::async(std::launch::async, [&] { outbox.push(3, 1); });
  EXPECT_EQ(outbox.pop(), 1);
  pushed.get();
  outbox.close();
  EXPECT_THROW(outbox.push(4, 1), Cancelled);
  EXPECT_EQ(outbox.pop(), 3);
  EXPECT_EQ(outbox.pop(), std::nullopt);
}

}  // namespace
}  // namespace splatlight::server
