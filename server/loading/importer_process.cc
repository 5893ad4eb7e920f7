#include "server/loading/importer_process.h"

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
#include <system_error>
#include <utility>
#include <vector>

namespace splatlight::server {
namespace {

std::string importer_path() {
  if (const char* path = std::getenv("SPLATLIGHT_IMPORTER")) return path;
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("splatlight-import");
}

/// Only what a program needs to start: the server's environment may hold secrets.
std::vector<char*> importer_environment() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "="));
    if (name == "LD_LIBRARY_PATH" || name.ends_with("SAN_OPTIONS")) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

/// Takes over `socket`.
pid_t spawn(int socket) {
  std::string path = importer_path();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  // Parsers print what they find in files, which has no place in the server's log.
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  // In a group of its own, it outlasts a Ctrl-C while the server finishes its requests.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t pid = 0;
  const std::array<char*, 2> arguments{path.data(), nullptr};
  const int error = posix_spawn(&pid, path.c_str(), &files, &attributes, arguments.data(),
                                importer_environment().data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(socket);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + path);
  return pid;
}

}  // namespace

ImporterProcess::ImporterProcess(std::chrono::seconds time_limit, const std::stop_token& stop) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start the importer");
  }
  channel_.emplace(ends[0], time_limit);
  pid_ = spawn(ends[1]);
  kill_on_stop_.emplace(stop, [pid = pid_] { kill(pid, SIGKILL); });
}

std::string ImporterProcess::end() {
  if (pid_ == 0) return "ended";
  kill_on_stop_.reset();  // Once reaped, the id may be another process's.
  kill(pid_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  pid_ = 0;
  if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status));
  return fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace splatlight::server
