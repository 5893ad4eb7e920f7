#pragma once

#include "splatlight/client.h"

namespace splatlight::client {

/// Sends those of the submission's files that the server lacks, each from where an earlier upload
/// broke off, and adds to `costs`.
void upload_missing(Connection& connection, const Submission& submission, Costs& costs);

}  // namespace splatlight::client
