// Ctrl-C and its like, as a stop token.
#pragma once

#include <stop_token>

namespace splatlight::client {

/// Call before any thread starts. The first signal triggers the token; a second ends the process.
std::stop_token watch_for_interrupt();

/// If a signal came, ends the process as that signal would have, so that a shell's loop stops too.
void pass_on_interrupt();

}  // namespace splatlight::client
