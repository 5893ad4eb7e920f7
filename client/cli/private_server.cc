#include "client/cli/private_server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <vector>

#include "splatlight/error.h"

namespace splatlight::client {
namespace {

namespace fs = std::filesystem;

// The shell outlives a CLI that is killed, and so can always clean up. The variables that it drops
// are meant for a shared server.
constexpr const char* kRunThenRemoveFolder = R"(
  unset SPLATLIGHTD_TLS_CERT SPLATLIGHTD_TLS_KEY SPLATLIGHTD_TLS_CLIENT_CA SPLATLIGHTD_TOKENS
  unset SPLATLIGHTD_HEALTH_LISTEN SPLATLIGHTD_METRICS_LISTEN
  trap : HUP TERM PIPE
  "$@"
  exec rm -rf -- "$0")";

/// In a process group of its own, so that Ctrl-C reaches the CLI alone. Returns an errno.
int spawn(std::vector<std::string> words, int input_and_output, pid_t& process) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_and_output, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, input_and_output, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  const int error = posix_spawn(&process, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

[[noreturn]] void fail(std::string_view cause) {
  throw Error(fmt::format("cannot start a private server: {}", cause));
}

}  // namespace

PrivateServer::PrivateServer() {
  const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("splatlightd");
  if (!exists(program)) fail(program.string() + " is not installed; name one with --server");
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail(std::strerror(errno));
  }
  channel_ = ends[0];
  std::string folder = fs::temp_directory_path() / "splatlight-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) fail(folder + ": " + std::strerror(errno));
  // The folder's own path may be too long for a socket's address, or not be a valid URI.
  folder_ = open(folder.c_str(), O_PATH | O_CLOEXEC);
  address_ = fmt::format("unix:/proc/{}/fd/{}/socket", getpid(), folder_);
  const int error = spawn({"/bin/sh", "-c", kRunThenRemoveFolder, folder, program, "--listen",
                           address_, "--exit-with-stdin", "--log-level", "error"},
                          ends[1], process_);
  close(ends[1]);
  if (error != 0) {
    fs::remove(folder);
    fail(std::strerror(error));
  }
}

PrivateServer::~PrivateServer() {
  dismiss();
  waitpid(process_, nullptr, 0);
  close(channel_);
  close(folder_);
}

std::string PrivateServer::wait_until_ready() {
  for (char letter = 0; letter != '\n';) {
    if (read(channel_, &letter, 1) != 1) fail("splatlightd ended before it was ready");
  }
  return address_;
}

void PrivateServer::dismiss() { shutdown(channel_, SHUT_WR); }

}  // namespace splatlight::client
