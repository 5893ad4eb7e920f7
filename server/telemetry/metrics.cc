#include "server/telemetry/metrics.h"

#include <prometheus/exposer.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <optional>

#include "server/errors.h"
#include "splatlight/v1/service.pb.h"

namespace splatlight::server {
namespace {

using prometheus::MetricFamily;

MetricFamily gauge(const std::string& name, const char* help, double value) {
  prometheus::ClientMetric metric;
  metric.gauge.value = value;
  return {"splatlight_" + name, help, prometheus::MetricType::Gauge, {metric}};
}

MetricFamily counter(const std::string& name, const char* help, double value) {
  prometheus::ClientMetric metric;
  metric.counter.value = value;
  return {"splatlight_" + name + "_total", help, prometheus::MetricType::Counter, {metric}};
}

/// Shows the server's status, so that the two cannot disagree.
struct StatusFigures final : prometheus::Collectable {
  explicit StatusFigures(Metrics::StatusSource status) : source(std::move(status)) {}

  [[nodiscard]] std::vector<MetricFamily> Collect() const override {
    const v1::GetStatusResponse now = source();
    return {gauge("memory_limit_bytes", "The memory limit", now.memory_limit()),
            gauge("memory_used_bytes", "Memory stored or reserved", now.memory_used()),
            gauge("jobs", "Jobs in memory", now.jobs()),
            gauge("running_requests", "Requests that are at work", now.running_requests()),
            gauge("queued_requests", "Requests that wait for memory", now.queued_requests()),
            counter("cache_hits", "Lookups that found their value", now.cache_hits()),
            counter("cache_misses", "Lookups that had to make their value", now.cache_misses()),
            counter("evictions", "Values dropped to make room", now.evictions()),
            counter("first_rays", "Rays cast to build splat sets", now.first_rays()),
            counter("camera_rays", "Pixels times samples rendered", now.camera_rays())};
  }

  Metrics::StatusSource source;
};

}  // namespace

struct Metrics::Parts {
  std::shared_ptr<StatusFigures> figures;
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  prometheus::Family<prometheus::Histogram>& latency = prometheus::BuildHistogram()
                                                           .Name("splatlight_request_seconds")
                                                           .Help("From arrival to status")
                                                           .Register(*registry);
  std::optional<prometheus::Exposer> exposer{};
};

Metrics::Metrics(const std::string& address, StatusSource status)
    : parts_(new Parts{std::make_shared<StatusFigures>(std::move(status))}) {
  if (address.empty()) return;
  try {
    parts_->exposer.emplace(address);
  } catch (const std::exception&) {
    throw BadInput("cannot serve metrics on " + address);
  }
  parts_->exposer->RegisterCollectable(parts_->figures);
  parts_->exposer->RegisterCollectable(parts_->registry);
}

Metrics::~Metrics() = default;

void Metrics::count_request(const std::string& method, const std::string& code, double seconds) {
  const prometheus::Histogram::BucketBoundaries buckets{0.01, 0.03, 0.1, 0.3, 1,   3,
                                                        10,   30,   100, 300, 1000};
  parts_->latency.Add({{"method", method}, {"code", code}}, buckets).Observe(seconds);
}

int Metrics::port() const {
  return parts_->exposer ? parts_->exposer->GetListeningPorts().front() : 0;
}

}  // namespace splatlight::server
