// Flat arrays that kernels read at random.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <new>
#include <stdexcept>
#include <vector>

namespace splatlight {

/// Stands where an index would, if there is nothing to point to.
inline constexpr uint32_t kNone = ~0U;

/// Leaves room after the last item, since gathers and Embree read 16 bytes at a time. Asks for huge
/// pages, without which most reads of a large array also miss the address cache.
template <class T>
struct FlatAllocator {
  using value_type = T;
  static constexpr size_t kSpare = 16;
  static constexpr size_t kPage = size_t{2} << 20;

  static bool is_large(size_t count) { return count * sizeof(T) >= kPage / 2; }
  static std::align_val_t alignment(size_t count) {
    return std::align_val_t(is_large(count) ? kPage : 64);
  }

  T* allocate(size_t count) {
    if (count >= kNone) throw std::length_error("the scene is too large for 32-bit indices");
    const auto unit = size_t(alignment(count));
    const size_t bytes = (count * sizeof(T) + kSpare + unit - 1) / unit * unit;
    void* memory = ::operator new(bytes, alignment(count));
#ifdef MADV_HUGEPAGE
    if (is_large(count)) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t count) { ::operator delete(memory, alignment(count)); }
  bool operator==(const FlatAllocator&) const = default;
};

template <class T>
using FlatVector = std::vector<T, FlatAllocator<T>>;

/// A kernel's view of a FlatVector.
template <class T>
struct Table {
  const T* items = nullptr;
  uint32_t size = 0;

  Table() = default;
  Table(const FlatVector<T>& owner) : items(owner.data()), size(uint32_t(owner.size())) {}
};

template <class... Vectors>
size_t bytes_of(const Vectors&... lists) {
  return ((lists.size() * sizeof(lists[0])) + ...);
}

}  // namespace splatlight
