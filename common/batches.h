// What the server and the client library agree on about RenderBatch.
#pragma once

namespace splatlight {

/// In one call. `service.proto` states it too.
inline constexpr int kMostBatchCameras = 1'000;

}  // namespace splatlight
