#include "client/library/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <random>
#include <utility>

#include "splatlight/error.h"

namespace splatlight::client {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  target_ = weakly_canonical(path_, error);
  if (error) fail(error.message());
  if (exists(target_) && !is_regular_file(target_)) fail("it is not an ordinary file");
  std::random_device random;
  draft_ = target_.parent_path() / fmt::format(".splatlight-{:08x}{:08x}", random(), random());
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail(errno == ENOENT ? "its folder does not exist" : std::strerror(errno));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail(std::strerror(errno));
    bytes.remove_prefix(size_t(written));
  }
}

void OutputFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0 || rename(draft_.c_str(), target_.c_str()) != 0) {
    fail(std::strerror(errno));
  }
}

void OutputFile::fail(std::string_view cause) const {
  throw Error(fmt::format("cannot write {}: {}", path_.string(), cause));
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace splatlight::client
