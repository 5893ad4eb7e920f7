#include "splatlight/submission.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <array>
#include <fstream>

#include "client/text/text.h"
#include "splatlight/error.h"

namespace splatlight::client {
namespace {

namespace fs = std::filesystem;

std::string sha256(const fs::path& path) {
  // A pipe or a device cannot be read again for the upload, and may never end.
  if (is_other(status(path))) throw Error(path.string() + " is not an ordinary file");
  std::ifstream file = open_file(path);
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(hash.get(), EVP_sha256());
  for (std::array<char, 1 << 17> chunk{}; file.read(chunk.data(), chunk.size()).gcount() > 0;) {
    EVP_DigestUpdate(hash.get(), chunk.data(), size_t(file.gcount()));
  }
  if (file.bad()) throw Error("cannot read all of " + path.string());
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(hash.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

Submission::Submission(const fs::path& scene, const fs::path& asset_root) {
  *request.mutable_scene()->mutable_main() = add_file(scene);
  folder_ = canonical(absolute(scene).parent_path());
  if (asset_root.empty()) return;
  if (!is_directory(asset_root)) {
    throw Error(fmt::format("the asset root {} is not a folder", asset_root.string()));
  }
  asset_root_ = canonical(asset_root);
}

v1::File Submission::add_file(const fs::path& path) {
  v1::File file;
  file.set_name(printable(path.filename().string()));
  file.set_digest(sha256(path));
  files_.emplace(file.digest(), absolute(path));
  return file;
}

}  // namespace splatlight::client
