// splatlight-import: turns the files of one request into plain data. The server runs it with a
// socket as its standard input, so that a parser's crash or hunger costs one request.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>

#include "importer.pb.h"
#include "importer/formats.h"
#include "importer/text.h"

namespace splatlight::importer {
namespace {

void cap(auto resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  setrlimit(resource, &limit);
}

void confine([[maybe_unused]] const Request& request) {
  cap(RLIMIT_CORE, 0);
  cap(RLIMIT_FSIZE, 0);
#ifndef SPLATLIGHT_SANITIZED  // Sanitizers map terabytes.
  cap(RLIMIT_DATA, request.memory_limit());
#endif
}

void read_scene(const File& main, Files& files, Output& output) {
  static const std::map<std::string, decltype(&read_gltf)> readers = {
      {".glb", read_gltf},    {".gltf", read_gltf},
      {".obj", read_obj},     {".ply", read_ply},
      {".stl", read_stl},     {".fbx", read_fbx},
      {".dae", read_collada}, {".splatscene", read_splatscene}};
  const auto reader = readers.find(extension_of(main.name));
  if (reader != readers.end()) return reader->second(main, files, output);
  fail(
      "unknown format: the name must end in .glb, .gltf, .obj, .ply, .stl, .fbx, .dae or "
      ".splatscene");
}

void answer(const Request& request, Channel& channel) {
  Files files(request.allow_missing_textures());
  std::vector<std::unique_ptr<char[]>> contents;
  for (const Request::File& file : request.files()) {
    char* bytes = contents.emplace_back(std::make_unique_for_overwrite<char[]>(file.size())).get();
    channel.read(std::as_writable_bytes(std::span(bytes, file.size())));
    files.add(file.name(), {bytes, file.size()});
  }
  const File main = files.essential(request.files(0).name());
  if (main.bytes->empty()) fail("the file is empty");
  Output output(channel, request);
  if (request.environment()) {
    output.add_environment(main);
  } else {
    read_scene(main, files, output);
  }
  output.finish();
}

/// Call it while handling an exception.
Piece describe_failure(const Request& request) {
  Piece piece;
  Piece::Failure& failure = *piece.mutable_failure();
  try {
    throw;
  } catch (const MissingAssets& error) {
    failure.set_message(printable(error.what()));
    failure.mutable_missing_assets()->Add(error.names.begin(), error.names.end());
  } catch (const LimitExceeded& error) {
    failure.set_message(printable(error.what()));
    failure.set_limit_exceeded(true);
  } catch (const std::bad_alloc&) {
    failure.set_message(fmt::format("importing needs more memory than the limit of {} MiB",
                                    request.memory_limit() >> 20));
    failure.set_limit_exceeded(true);
  } catch (const std::exception& error) {
    failure.set_message(printable(error.what()));
  }
  return piece;
}

void serve() {
  Channel channel(STDIN_FILENO);
  Request request;
  channel.read(request);
  confine(request);
  try {
    answer(request, channel);
  } catch (const std::exception&) {
    channel.write(describe_failure(request));
  }
}

}  // namespace
}  // namespace splatlight::importer

int main() {
  // Had the server died before this line, reading from it would fail.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    splatlight::importer::serve();
  } catch (const splatlight::importer::ChannelBroken&) {
    std::fputs("splatlight-import is started by splatlightd, and has no use without it\n", stderr);
    return EXIT_FAILURE;
  }
}
