// A list that a hot loop fills again and again.
#pragma once

#include <span>
#include <vector>

namespace splatlight {

/// `list.add() = {...}` writes in place. With push_back, GCC builds the item on the stack in small
/// pieces and copies it in large ones, which stalls the processor for each item.
template <class T>
class Batch {
 public:
  T& add() {
    if (begin() + size_ == items_.data() + items_.size()) resize_storage(size_ + 1);
    return items_[size_++];
  }
  /// New items hold whatever was there before.
  void resize(size_t size) {
    if (size > items_.size()) resize_storage(size);
    size_ = size;
  }
  void clear() { size_ = 0; }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T& operator[](size_t i) { return items_[i]; }
  T* begin() { return items_.data(); }
  T* end() { return items_.data() + size_; }

 private:
  [[gnu::noinline]] void resize_storage(size_t least) { items_.resize(least + least / 2 + 16); }

  std::vector<T> items_;
  size_t size_ = 0;
};

}  // namespace splatlight
