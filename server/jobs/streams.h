// The requests that stream their answer: simplify, render, export. All of it is thread-safe.
#pragma once

#include "server/jobs/splat_sets.h"

namespace splatlight::server {

/// Where a request's messages go.
template <class Message>
class Replies {
 public:
  /// Waits for a slow reader. Throws Cancelled if the reader has gone.
  virtual void send(Message message) = 0;
  /// Never waits: drops the message if the reader is behind. Safe to call from any thread.
  virtual void offer(Message message) = 0;

 protected:
  ~Replies() = default;
};

void simplify_job(const v1::SimplifyRequest& request, Replies<v1::SimplifyResponse>& replies,
                  Lease& lease, RayCounts& rays);
void render_job(const v1::RenderRequest& request, Replies<v1::RenderResponse>& replies,
                const Limits& limits, Lease& lease, RayCounts& rays);
void export_job(const v1::ExportRequest& request, Replies<v1::ExportResponse>& replies,
                Lease& lease, RayCounts& rays);

v1::ServerInfo server_info();

}  // namespace splatlight::server
