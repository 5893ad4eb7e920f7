// A record is a number, a vector, or a struct template over a Real whose members are all records.
// Its scalar form is then a row of 32-bit words, and its wide form has a vector for each of them.
#pragma once

#include <cstring>

#include "core/base/check.h"
#include "core/base/table.h"
#include "core/math/vector.h"

namespace splatlight {

template <class Scalar, class Real>
struct Widening;
template <class Real>
struct Widening<float, Real> : std::type_identity<Real> {};
template <class Real>
struct Widening<uint32_t, Real> : std::type_identity<Uint<Real>> {};
template <glm::length_t kSize, class Number, class Real>
struct Widening<glm::vec<kSize, Number>, Real>
    : std::type_identity<glm::vec<kSize, typename Widening<Number, Real>::type>> {};
template <template <class> class RecordOf, class Real>
struct Widening<RecordOf<float>, Real> : std::type_identity<RecordOf<Real>> {};

/// The form of a scalar record for this Real.
template <class Scalar, class Real>
using Widened = typename Widening<Scalar, Real>::type;

template <class Scalar>
inline constexpr size_t kWords = sizeof(Scalar) / 4;

template <class Real>
Real word_of(const auto& record, size_t word) {
  Real value;
  std::memcpy(static_cast<void*>(&value), reinterpret_cast<const Real*>(&record) + word,
              sizeof(Real));
  return value;
}

template <class Real>
void set_word(auto& record, size_t word, Real value) {
  std::memcpy(static_cast<void*>(reinterpret_cast<Real*>(&record) + word), &value, sizeof(Real));
}

/// The record whose words are `get(word)`. Those that the caller leaves unused cost nothing.
template <class Scalar, class Real>
Widened<Scalar, Real> make_record(auto get) {
  Widened<Scalar, Real> record;
  static_assert(sizeof(record) == kWords<Scalar> * sizeof(Real));
#pragma GCC unroll 64
  for (size_t word = 0; word < kWords<Scalar>; ++word) set_word<Real>(record, word, get(word));
  return record;
}

/// The same in every lane.
template <class Real, class Scalar>
Widened<Scalar, Real> broadcast(const Scalar& scalar) {
  return make_record<Scalar, Real>([&](size_t word) { return word_of<float>(scalar, word); });
}

template <class Scalar, class Real>
Widened<Scalar, Real> select_record(Mask<Real> mask, const Widened<Scalar, Real>& yes,
                                    const Widened<Scalar, Real>& no) {
  return make_record<Scalar, Real>(
      [&](size_t word) { return select(mask, word_of<Real>(yes, word), word_of<Real>(no, word)); });
}

/// Each lane's record.
template <class Scalar, class Index>
Widened<Scalar, RealOf<Index>> gather(Table<Scalar> table, Index index) {
  SPLATLIGHT_CHECK(!any(!(index < table.size)));
  if constexpr (WideNumber<Index>) {
    return index.gather_from(table.items);
  } else {
    return table.items[index];
  }
}

/// Lanes that are not `wanted` read the first record, so the table must have one.
template <class Scalar, class Index>
Widened<Scalar, RealOf<Index>> gather(Table<Scalar> table, Index index, Mask<Index> wanted) {
  return gather(table, select(wanted, index, 0U));
}

}  // namespace splatlight
