#include "client/cli/interrupt.h"

#include <atomic>
#include <csignal>
#include <thread>

namespace splatlight::client {
namespace {

std::atomic<int> received = 0;

sigset_t interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);  // Honours nohup.
  }
  return signals;
}

}  // namespace

std::stop_token watch_for_interrupt() {
  const sigset_t signals = interrupts();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const std::stop_source source;
  std::thread([signals, source] {
    for (int number = 0; sigwait(&signals, &number) == 0;) {
      received = number;
      if (!source.request_stop()) pass_on_interrupt();
    }
  }).detach();
  return source.get_token();
}

void pass_on_interrupt() {
  if (received == 0) return;
  const sigset_t signals = interrupts();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  raise(received);
}

}  // namespace splatlight::client
