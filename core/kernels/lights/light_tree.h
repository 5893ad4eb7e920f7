// Chooses among many lights by how much each could add at a point (after Conty and Kulla, 2018).
#pragma once

#include <array>

#include "core/kernels/lights/light_sample.h"

namespace splatlight {

/// A light, or a subtree of them.
template <class Real>
struct LightClusterOf {
  Vector3<Real> centre{0};
  Real radius = 1;
  Vector3<Real> half_size{0};
  Real intensity = 0;     ///< The most that it sends in one direction; negative if it is two-sided.
  Vector3<Real> axis{0};  ///< Zero if it shines all around.
  Real spread = 0;        ///< No normal is further than this from the axis, as points.

  /// A light that may reach the receiver never weighs nothing.
  [[nodiscard]] Real weight(const ReceiverOf<Real>& receiver) const {
    const Vector3<Real> away = centre - receiver.position;
    const Real inverse = 1 / sqrt(length_squared(away) + 0.25F * square(radius));
    const Real height = dot(receiver.normal, away);
    const Real top = height + dot(abs(receiver.normal), half_size);
    const Real all_around = select(length_squared(receiver.normal) == 0, 1.F, 0.F);
    const Real receiving = larger(height, 0.5F * top) * inverse + all_around;
    const Real facing = select(intensity < 0, abs(dot(axis, away)), -dot(axis, away));
    const Real emitting =
        (facing + dot(abs(axis), half_size)) * inverse + spread * (1 + radius * inverse);
    return abs(intensity) * saturate(receiving) * saturate(emitting) * square(inverse);
  }
};
using LightCluster = LightClusterOf<float>;

/// A node is kWidth clusters in a row, and is named by the first one's index. The root is 0.
struct LightTreeView {
  static constexpr uint32_t kWidth = 4;
  static constexpr uint32_t kLight = 1U << 31;

  Table<LightCluster> clusters;
  Table<uint32_t> children;  ///< Of each cluster: a node, or a light plus kLight.
  Table<uint32_t> parents;   ///< Of each cluster: the one that holds its node, or kNone.
  Table<uint32_t> leaves;    ///< Of each light: its cluster.

  template <class Real>
  struct Choice {
    Uint<Real> light;
    Real chance;  ///< 0 if no light reaches the receiver.
  };

  /// Leaves `u` uniform again. Where the choice has used up most of its digits, `bits` gives new
  /// ones.
  template <class Real>
  Choice<Real> pick(const ReceiverOf<Real>& receiver, Real& u, Uint<Real> bits) const {
    Choice<Real> choice{0U, 1};
    Real digits = 1;
    for (Mask<Real> open(true); any(open); open = choice.light < kLight) {
      const Uint<Real> node = select(open, choice.light, 0U);
      const auto [first, second, third, fourth] = weights(node, receiver);
      const Real total = first + second + third + fourth;
      Real rest = u;
      const Mask<Real> early = choose((first + second) / total, rest);
      const Real pair = select(early, first + second, third + fourth);
      const Mask<Real> even = choose(select(early, first, third) / pair, rest);
      const Real own = select(even, select(early, first, third), select(early, second, fourth));
      const Real chance = select(own > 0 && total < kInfinity, own / total, 0.F);
      const Uint<Real> child =
          gather(children, node + select(early, 0U, 2U) + select(even, 0U, 1U));

      choice.light = select(open, select(chance > 0, child, kLight), choice.light);
      choice.chance *= select(open, chance, 1.F);
      digits *= chance;
      bits = mix_bits(bits);
      u = select(open, select(digits < 0x1p-11F, unit_from(bits), rest), u);
      digits = select(digits < 0x1p-11F, 1.F, digits);
    }
    return {choice.light & ~kLight, choice.chance};
  }

  /// With which `pick` takes a light; 0 where that is kNone.
  template <class Real>
  [[nodiscard]] Real chance(const ReceiverOf<Real>& receiver, Uint<Real> light) const {
    Mask<Real> open = !(light == kNone);
    Real chance = select(open, 1.F, 0.F);
    for (Uint<Real> cluster = gather(leaves, light, open); any(open);) {
      const auto [first, second, third, fourth] = weights(cluster & ~(kWidth - 1), receiver);
      const Real total = first + second + third + fourth;
      const Mask<Real> odd = has(cluster, 1);
      const Real own =
          select(has(cluster, 2), select(odd, fourth, third), select(odd, second, first));
      chance *= select(open, select(own > 0 && total < kInfinity, own / total, 0.F), 1.F);
      cluster = gather(parents, cluster);
      open = open && !(cluster == kNone);
      cluster = select(open, cluster, 0U);
    }
    return chance;
  }

 private:
  template <class Real>
  [[nodiscard]] std::array<Real, kWidth> weights(Uint<Real> node,
                                                 const ReceiverOf<Real>& receiver) const {
    const bool at_root = !any(!(node == 0U));
    std::array<Real, kWidth> all;
    for (uint32_t i = 0; i < kWidth; ++i) {
      all[i] = (at_root ? broadcast<Real>(clusters.items[i]) : gather(clusters, node + i))
                   .weight(receiver);
    }
    return all;
  }
};

}  // namespace splatlight
