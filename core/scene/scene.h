// A model under an environment.
#pragma once

#include "core/scene/model.h"

namespace splatlight {

/// Immutable, and so safe to share between threads.
class Scene {
 public:
  Scene(std::shared_ptr<const Model> model, EnvironmentDescription environment);

  [[nodiscard]] const Model& model() const;
  /// Memory beyond the model's.
  [[nodiscard]] size_t bytes() const;
};

}  // namespace splatlight
