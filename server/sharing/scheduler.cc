#include "server/sharing/scheduler.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <thread>

#include "server/errors.h"

namespace splatlight::server {
namespace {

/// So many requests get all their threads. Further ones divide the pool.
constexpr size_t kFullArenas = 4;

}  // namespace

Scheduler::Scheduler(int threads_per_request, size_t max_requests)
    : threads_per_request_(threads_per_request),
      max_requests_(max_requests),
      pool_size_(tbb::global_control::max_allowed_parallelism,
                 kFullArenas * size_t(threads_per_request - 1) + 1) {}

Scheduler::~Scheduler() {
  std::unique_lock lock(mutex_);
  thread_ended_.wait(lock, [&] { return live_threads_ == 0; });
}

void Scheduler::start(std::function<void()> work, std::function<void()> done) {
  const std::scoped_lock lock(mutex_);
  if (closed_) throw ShuttingDown();
  if (running_ >= max_requests_) {
    throw Busy(fmt::format("the server is at its limit of {} requests (--max-requests)", running_));
  }
  std::thread([this, work = std::move(work), done = std::move(done)] {
    tbb::task_arena(threads_per_request_).execute(work);
    std::unique_lock thread_lock(mutex_);
    --running_;
    thread_lock.unlock();
    done();
    thread_lock.lock();
    --live_threads_;
    thread_ended_.notify_all();
  }).detach();
  ++running_;
  ++live_threads_;
}

void Scheduler::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
}

void Scheduler::check_open() const {
  const std::scoped_lock lock(mutex_);
  if (closed_) throw ShuttingDown();
}

size_t Scheduler::running() const {
  const std::scoped_lock lock(mutex_);
  return running_;
}

}  // namespace splatlight::server
