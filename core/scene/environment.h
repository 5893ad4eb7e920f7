// Light from far away, ready to sample.
#pragma once

#include "core/kernels/lights/environment.h"
#include "core/scene/description.h"

namespace splatlight {

/// For a model without lights: grey, and brighter above and to the front left, which shows form.
EnvironmentDescription neutral_environment();

/// Immutable, and so safe to share between threads.
class Environment {
 public:
  explicit Environment(EnvironmentDescription description);

  [[nodiscard]] EnvironmentView view() const {
    return {width_, height_, turns_, pixels_, rows_, columns_};
  }
  [[nodiscard]] size_t bytes() const { return bytes_of(pixels_, rows_, columns_); }

 private:
  uint32_t width_, height_;
  float turns_;
  FlatVector<Rgb> pixels_;
  FlatVector<float> rows_, columns_;
};

}  // namespace splatlight
