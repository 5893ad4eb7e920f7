// What the log says of the renderer's own work.
#pragma once

#include <string>

#include "core/base/control.h"
#include "core/base/counters.h"

namespace splatlight::server {

/// `control`, which also warns of the first few samples that its work drops. `request` says how to
/// do that work again.
Control logging_drops(Control control, std::string job, std::string request);

/// At the debug level, unless samples were dropped.
void log_counters(std::string_view job, const Counters& counters);

}  // namespace splatlight::server
