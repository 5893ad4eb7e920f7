// Memory for arrays that rays read at random.
#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

namespace splatlight {

/// Asks for huge pages, without which most reads of a large tree also miss the address cache.
template <class T>
struct HugePageAllocator {
  using value_type = T;
  static constexpr size_t kPage = size_t{2} << 20;

  static bool is_large(size_t count) { return count * sizeof(T) >= kPage / 8; }
  static std::align_val_t alignment(size_t count) {
    return std::align_val_t(is_large(count) ? kPage : alignof(T));
  }

  T* allocate(size_t count) {
    const auto unit = size_t(alignment(count));
    const size_t bytes = (count * sizeof(T) + unit - 1) / unit * unit;
    void* memory = ::operator new(bytes, alignment(count));
#ifdef MADV_HUGEPAGE
    if (is_large(count)) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t count) { ::operator delete(memory, alignment(count)); }
  bool operator==(const HugePageAllocator&) const = default;
};

template <class T>
using HugeVector = std::vector<T, HugePageAllocator<T>>;

}  // namespace splatlight
