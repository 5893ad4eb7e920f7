// Decoded pixels.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

namespace splatlight::importer {

/// Top row first. Holds memory from `malloc`, so that a decoder's own buffer needs no copy.
template <class Pixel>
struct Raster {
  uint32_t width = 0;
  uint32_t height = 0;
  std::unique_ptr<void, decltype(&std::free)> memory{nullptr, &std::free};

  static Raster allocate(uint32_t width, uint32_t height) {
    void* memory = std::calloc(size_t{width} * height, sizeof(Pixel));
    if (memory == nullptr) throw std::bad_alloc();
    return {width, height, {memory, &std::free}};
  }
  [[nodiscard]] std::span<Pixel> pixels() const {
    return {static_cast<Pixel*>(memory.get()), size_t{width} * height};
  }
};

}  // namespace splatlight::importer
