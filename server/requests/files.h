// Uploaded files, kept in the cache under their digests. All of it is thread-safe.
#pragma once

#include "server/errors.h"
#include "server/requests/caller.h"
#include "server/requests/limits.h"
#include "server/sharing/lease.h"
#include "splatlight/v1/service.pb.h"

namespace splatlight::server {

/// The most files that one request may name. Keeps replies under gRPC's message size.
inline constexpr int kMaxFiles = 30'000;

/// Throws BadInput unless it is 64 lower-case hex digits.
void check_digest(const std::string& digest);

v1::FindMissingFilesResponse to_message(const std::vector<MissingFiles::File>& files);

v1::FindMissingFilesResponse find_missing_files(const v1::FindMissingFilesRequest& request,
                                                const Caller& caller, Lease& lease);

/// Waits for the next chunk. False at the end of the stream.
using ChunkReader = std::function<bool(v1::UploadFileRequest&)>;

/// Stores a file once it matches its digest. What an interrupted stream brought is kept for the
/// same caller to go on from, and that caller's streams of one file fill one buffer.
void upload_file(const ChunkReader& read, const Limits& limits, const Caller& caller, Lease& lease);

/// Throws MissingFiles, which names all that are not there.
std::vector<InputFile> open_files(const std::vector<v1::File>& files, const Caller& caller,
                                  Lease& lease);

}  // namespace splatlight::server
