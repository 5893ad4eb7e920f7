// Which splats each splat sees: a sparse matrix that takes their radiance to the light on each.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/control.h"
#include "core/math/vector.h"

namespace splatlight {

/// A ray from a splat of a group that ended on `source`.
struct Link {
  uint32_t member;
  uint32_t source;
  Rgb tint;  ///< What glass, mirrors and near surfaces on the way left of the light.
};

/// One round of rays from a group of consecutive splats.
class LinkBlock {
 public:
  static constexpr uint32_t kSplats = 64;

  LinkBlock() = default;
  explicit LinkBlock(std::span<const Link> links);

  /// Calls `visit(member, source, tint)` for each link.
  void for_each(auto visit) const {
    for (uint32_t member = 0, i = 0; member < kSplats; ++member) {
      for (; i < row_ends_[member]; ++i) visit(member, sources_[i], Rgb(1));
    }
    for (const Link& link : tinted_) visit(link.member, link.source, link.tint);
  }
  [[nodiscard]] size_t bytes() const;

 private:
  // Most links have no tint, and need only their source.
  std::array<uint32_t, kSplats> row_ends_{};
  std::vector<uint32_t> sources_;
  std::vector<Link> tinted_;
};

/// Immutable, and so safe to share between threads.
class Transport {
 public:
  using Group = std::vector<LinkBlock>;  ///< A block for each round.

  /// `rays` are those that each splat shot in a round.
  Transport(std::vector<uint32_t> rays, std::vector<Group> groups)
      : rays_(std::move(rays)), groups_(std::move(groups)) {}

  /// For each splat, the mean of `radiance` over its rays.
  [[nodiscard]] std::vector<Rgb> incident(std::span<const Rgb> radiance,
                                          const Control& control) const;
  /// The variance, from chance, of that mean's brightness.
  [[nodiscard]] std::vector<float> variance(std::span<const Rgb> radiance,
                                            const Control& control) const;
  [[nodiscard]] size_t bytes() const;

  /// Gives up its links, to a transport of more rounds.
  [[nodiscard]] std::vector<Group> take_groups() && { return std::move(groups_); }

 private:
  /// For each splat, `finish(sum of term(light) over its links, its rays)`.
  template <class T>
  std::vector<T> sum_links(std::span<const Rgb> radiance, const Control& control, auto term,
                           auto finish) const;

  std::vector<uint32_t> rays_;
  std::vector<Group> groups_;
};

}  // namespace splatlight
