// Lists of records, stored as a struct of arrays so that a kernel loads whole vectors.
#pragma once

#include <algorithm>
#include <memory>

#include "core/math/record.h"

namespace splatlight {

/// The most lanes that any Real has.
inline constexpr size_t kMostLanes = 16;

/// A view of a queue, or of one member of its records.
template <class Record>
struct Columns {
  float* words = nullptr;
  size_t stride = 0;
  size_t size = 0;

  /// The records from `first` on, one for each lane.
  template <class Real>
  [[nodiscard]] Widened<Record, Real> load(size_t first) const {
    SPLATLIGHT_CHECK(first < size);
    return make_record<Record, Real>(
        [&](size_t word) { return word_of<Real>(words[word * stride + first], 0); });
  }
  Record operator[](size_t index) const { return load<float>(index); }

  void set(size_t index, const Record& record) const {
    SPLATLIGHT_CHECK(index < size);
#pragma GCC unroll 64
    for (size_t word = 0; word < kWords<Record>; ++word) {
      words[word * stride + index] = word_of<float>(record, word);
    }
  }

  template <class Member, class Owner>
  [[nodiscard]] Columns<Member> column(Member Owner::*member) const {
    // The C++ ABI of every platform that core builds for makes such a pointer an offset.
    return {words + std::bit_cast<size_t>(member) / sizeof(float) * stride, stride, size};
  }
};

/// Kernels never grow it, so whoever runs one reserves room first. Not safe to share between
/// threads.
template <class Record>
class Queue : public Columns<Record> {
  using Columns<Record>::words;
  using Columns<Record>::stride;

 public:
  using Columns<Record>::size;

  [[nodiscard]] bool empty() const { return size == 0; }
  void clear() { size = 0; }
  /// Makes room for so many more.
  void reserve(size_t more) {
    if (size + more + kMostLanes > stride) grow(size + more);
  }
  /// New records hold whatever was there before.
  void resize(size_t count) {
    if (count > size) reserve(count - size);
    size = count;
  }

  void push(const Record& record) {
    reserve(1);
    this->set(size++, record);
  }

  /// Appends the lanes that are `kept`, within the room that was reserved.
  template <class Real>
  void append(const Widened<Record, Real>& records, Mask<Real> kept) {
    if (!any(kept)) return;
    SPLATLIGHT_CHECK(size + NumberTypes<Real>::kLanes <= stride);
    if constexpr (WideNumber<Real>) {
      const typename Real::Packer packer(kept);
      float* const end = words + size;
      const size_t step = stride;
#pragma GCC unroll 64
      for (size_t word = 0; word < kWords<Record>; ++word) {
        set_word(end[word * step], 0, packer.pack(word_of<Real>(records, word)));
      }
      size += packer.count;
    } else {
      this->set(size++, records);
    }
  }

  /// Calls `kernel(first, live)` for each run of lanes. Those past the end are not `live`, and
  /// repeat the last record, so that they are harmless to work on.
  template <class Real>
  void for_lanes(auto kernel) const {
    pad<Real>();
    for (size_t first = 0; first < size; first += NumberTypes<Real>::kLanes) {
      kernel(first, lane_numbers<Real>() < uint32_t(size - first));
    }
  }

  /// For a queue that is read beside the one that `for_lanes` runs over.
  template <class Real>
  void pad() const {
    if (size % NumberTypes<Real>::kLanes == 0) return;
    for (float* end = words + size; end < words + kWords<Record> * stride; end += stride) {
      set_word(*end, 0, Real(end[-1]));
    }
  }

  /// Keeps, in order, the records whose index `keeps`.
  void filter(auto keeps) {
    kept_.resize(stride);
    size_t count = 0;
    for (uint32_t i = 0; i < size; ++i) {
      kept_[count] = i;
      count += size_t(bool(keeps(i)));
    }
    if (count == size) return;
    for (float* column = words; column < words + kWords<Record> * stride; column += stride) {
      for (size_t i = 0; i < count; ++i) column[i] = column[kept_[i]];
    }
    size = count;
  }

 private:
  [[gnu::noinline]] void grow(size_t least) {
    // An odd number of cache lines keeps the columns out of each other's cache sets.
    const size_t wider = (((least + least / 2) / kMostLanes + 3) | 1) * kMostLanes;
    auto storage = std::make_unique_for_overwrite<Line[]>(kWords<Record> * wider / kMostLanes);
    auto* moved = reinterpret_cast<float*>(storage.get());
    for (size_t word = 0; word < kWords<Record>; ++word) {
      std::copy_n(words + word * stride, size, moved + word * wider);
    }
    storage_ = std::move(storage);
    words = moved;
    stride = wider;
  }

  struct alignas(64) Line {
    float words[kMostLanes];
  };
  std::unique_ptr<Line[]> storage_;
  std::vector<uint32_t> kept_;
};

}  // namespace splatlight
