#include "core/splats/light/transport.h"

#include <numeric>

#include "core/base/parallel.h"
#include "core/base/table.h"

namespace splatlight {

LinkBlock::LinkBlock(std::span<const Link> links) {
  const auto is_plain = [](const Link& link) { return link.tint == Rgb(1); };
  for (const Link& link : links) row_ends_[link.member] += uint32_t(is_plain(link));
  sources_.resize(std::reduce(row_ends_.begin(), row_ends_.end()));
  tinted_.reserve(links.size() - sources_.size());
  std::exclusive_scan(row_ends_.begin(), row_ends_.end(), row_ends_.begin(), 0U);
  for (const Link& link : links) {
    if (is_plain(link)) {
      sources_[row_ends_[link.member]++] = link.source;
    } else {
      tinted_.push_back(link);
    }
  }
}

size_t LinkBlock::bytes() const { return sizeof(*this) + bytes_of(sources_, tinted_); }

template <class T>
std::vector<T> Transport::sum_links(std::span<const Rgb> radiance, const Control& control,
                                    auto term, auto finish) const {
  constexpr size_t kGroupsInTask = 16;
  std::vector<T> results(rays_.size());
  for_ranges(groups_.size(), kGroupsInTask, control, {}, [&](size_t begin, size_t end) {
    for (size_t group = begin; group < end; ++group) {
      std::array<T, LinkBlock::kSplats> sums{};
      for (const LinkBlock& block : groups_[group]) {
        block.for_each([&](uint32_t member, uint32_t source, Rgb tint) {
          sums[member] += term(tint * radiance[source]);
        });
      }
      const size_t first = group * LinkBlock::kSplats;
      for (size_t i = first; i < std::min(first + sums.size(), results.size()); ++i) {
        results[i] = finish(sums[i - first], float(rays_[i] * groups_[group].size()));
      }
    }
  });
  return results;
}

std::vector<Rgb> Transport::incident(std::span<const Rgb> radiance, const Control& control) const {
  return sum_links<Rgb>(
      radiance, control, [](Rgb light) { return light; },
      [](Rgb sum, float rays) { return sum / rays; });
}

std::vector<float> Transport::variance(std::span<const Rgb> radiance,
                                       const Control& control) const {
  return sum_links<float>(
      radiance, control, [](Rgb light) { return square(mean_of(light)); },
      [](float sum, float rays) { return sum / square(rays); });
}

size_t Transport::bytes() const {
  size_t bytes = bytes_of(rays_, groups_);
  for (const Group& group : groups_) {
    for (const LinkBlock& block : group) bytes += block.bytes();
  }
  return bytes;
}

}  // namespace splatlight
