#include "core/base/parallel.h"

#include <tbb/parallel_for.h>

#include <atomic>

namespace splatlight {

void for_ranges(size_t count, size_t grain, const Control& control, std::string_view stage,
                const std::function<void(size_t, size_t)>& body) {
  const size_t ranges = (count + grain - 1) / grain;
  std::atomic<size_t> finished = 0;
  // One task a range: a worker can then move to another request's arena between any two.
  tbb::parallel_for(
      size_t{0}, ranges,
      [&](size_t range) {
        control.check();
        body(range * grain, std::min(count, (range + 1) * grain));
        const size_t done = ++finished;
        const bool new_percent = done * 100 / ranges != (done - 1) * 100 / ranges;
        if (!stage.empty() && new_percent) control.report(stage, float(done) / float(ranges));
      },
      tbb::simple_partitioner());
}

}  // namespace splatlight
