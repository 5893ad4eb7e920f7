// Parallel loops whose results do not depend on the number of threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "core/base/control.h"

namespace splatlight {

/// Calls `body(begin, end)` for consecutive ranges of `grain` indices, the last one shorter.
/// Reports progress if `stage` is not empty.
void for_ranges(size_t count, size_t grain, const Control& control, std::string_view stage,
                const std::function<void(size_t begin, size_t end)>& body);

/// Joins, in order, what `body(begin, end, out)` appends for each range.
template <class T, class Body>
std::vector<T> collect_ranges(size_t count, size_t grain, const Control& control,
                              std::string_view stage, Body body) {
  std::vector<std::vector<T>> parts((count + grain - 1) / grain);
  for_ranges(count, grain, control, stage,
             [&](size_t begin, size_t end) { body(begin, end, parts[begin / grain]); });
  size_t total = 0;
  for (const auto& part : parts) total += part.size();
  std::vector<T> joined;
  joined.reserve(total);
  for (const auto& part : parts) joined.insert(joined.end(), part.begin(), part.end());
  return joined;
}

}  // namespace splatlight
