// Embree's handles and errors, in version 3 or 4.
#pragma once

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <memory>
#include <new>
#include <span>
#include <string>

#include "core/base/control.h"

namespace splatlight::embree {

template <auto release>
struct Release {
  void operator()(auto* handle) const { release(handle); }
};
using Device = std::unique_ptr<RTCDeviceTy, Release<rtcReleaseDevice>>;
using Scene = std::unique_ptr<RTCSceneTy, Release<rtcReleaseScene>>;
using Geometry = std::unique_ptr<RTCGeometryTy, Release<rtcReleaseGeometry>>;
using Bvh = std::unique_ptr<RTCBVHTy, Release<rtcReleaseBVH>>;

inline void throw_on_error(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_CANCELLED) throw Cancelled();
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) throw std::runtime_error("Embree error " + std::to_string(error));
}

inline Device make_device() {
  Device device(rtcNewDevice(nullptr));
  throw_on_error(device.get());
  return device;
}

#if RTC_VERSION_MAJOR >= 4
/// Lets a query bring its own filter.
inline constexpr RTCSceneFlags kQueryFilters = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;
struct Options : RTCIntersectArguments {
  explicit Options(bool coherent, RTCFilterFunctionN own_filter = nullptr) {
    rtcInitIntersectArguments(this);
    flags = RTCRayQueryFlags((coherent ? RTC_RAY_QUERY_FLAG_COHERENT : 0) |
                             RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER);
    filter = own_filter;
  }
};
inline void intersect(RTCScene s, RTCRayHit* r, Options o) { rtcIntersect1(s, r, &o); }
inline void intersect(RTCScene s, const int* on, RTCRayHit8* r, Options o) {
  rtcIntersect8(on, s, r, &o);
}
inline void occlude(RTCScene s, std::span<RTCRay> rays) {
  for (RTCRay& ray : rays) rtcOccluded1(s, &ray);
}
#else
inline constexpr RTCSceneFlags kQueryFilters = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;
struct Options : RTCIntersectContext {
  explicit Options(bool coherent, RTCFilterFunctionN own_filter = nullptr) {
    rtcInitIntersectContext(this);
    flags = coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    filter = own_filter;
  }
};
inline void intersect(RTCScene s, RTCRayHit* r, Options o) { rtcIntersect1(s, &o, r); }
inline void intersect(RTCScene s, const int* on, RTCRayHit8* r, Options o) {
  rtcIntersect8(on, s, &o, r);
}
inline void occlude(RTCScene s, std::span<RTCRay> rays) {
  Options options(/*coherent=*/false);
  rtcOccluded1M(s, &options, rays.data(), unsigned(rays.size()), sizeof(RTCRay));
}
#endif

}  // namespace splatlight::embree
