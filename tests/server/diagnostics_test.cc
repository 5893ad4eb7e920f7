// The server's limits keep clients' light finite, so this calls the logging of bad samples itself.
#include "server/jobs/diagnostics.h"

#include <gmock/gmock.h>

namespace splatlight::server {
namespace {

TEST(Diagnostics, LogTheFirstDroppedSamplesWithWhatReplaysThem) {
  testing::internal::CaptureStderr();
  const Control control = logging_drops({}, "1f0e", "seed: 7");
  for (int i = 0; i < 100; ++i) control.drop("pixel 3,4, sample " + std::to_string(i));
  log_counters("1f0e", {.paths = 1000});
  log_counters("1f0e", {.paths = 1000, .dropped_samples = 100});
  const std::string log = testing::internal::GetCapturedStderr();

  EXPECT_EQ(std::count(log.begin(), log.end(), '\n'), 5);
  EXPECT_THAT(log, testing::HasSubstr(
                       R"("job":"1f0e","sample":"pixel 3,4, sample 0","request":"seed: 7")"));
  EXPECT_THAT(log, testing::HasSubstr(R"("dropped_samples":100})"));
}

}  // namespace
}  // namespace splatlight::server
