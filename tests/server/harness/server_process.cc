#include "tests/server/harness/server_process.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <utility>

namespace splatlight::harness {
namespace {

std::vector<char*> pointers(std::vector<std::string>& texts) {
  std::vector<char*> list;
  for (std::string& text : texts) list.push_back(text.data());
  list.push_back(nullptr);
  return list;
}

std::string read_line(int file) {
  std::string line;
  for (char next = 0; read(file, &next, 1) == 1 && next != '\n';) line += next;
  return line;
}

}  // namespace

Folder::Folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "splatlight-XXXXXX";
  root_ = mkdtemp(pattern.data());
}

Folder::~Folder() { std::filesystem::remove_all(root_); }

std::string Folder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path(name)) << text;
  return path(name);
}

std::string Folder::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path(name)).rdbuf();
  return text.str();
}

ServerProcess::ServerProcess(std::vector<std::string> flags, std::vector<std::string> variables) {
  flags.insert(flags.begin(), {SPLATLIGHTD, "--exit-with-stdin"});
  variables.emplace_back("SPLATLIGHTD_LISTEN=127.0.0.1:0");
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("SPLATLIGHTD_")) variables.emplace_back(*entry);
  }
  std::array<int, 2> input{};
  std::array<int, 2> output{};
  EXPECT_EQ(pipe2(input.data(), O_CLOEXEC) + pipe2(output.data(), O_CLOEXEC), 0);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, folder_.path("log").c_str(),
                                   O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  const int error = posix_spawn(&pid_, SPLATLIGHTD, &files, nullptr, pointers(flags).data(),
                                pointers(variables).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), SPLATLIGHTD);
  close(input[0]);
  close(output[1]);
  input_ = input[1];

  constexpr std::string_view kReady = "listening on ";
  const std::string line = read_line(output[0]);
  if (line.starts_with(kReady)) address_ = line.substr(kReady.size());
  close(output[0]);
}

ServerProcess::~ServerProcess() {
  if (pid_ != 0) {
    signal(SIGTERM);
    EXPECT_EQ(wait(), 0) << log();
  }
  close_input();
}

std::string ServerProcess::logged(const std::string& field) const {
  const std::string text = log();
  const std::string label = '"' + field + "\":";
  const size_t start = text.find_first_not_of('"', text.find(label) + label.size());
  return text.substr(start, text.find_first_of("\",}", start) - start);
}

size_t ServerProcess::memory(const std::string& name) const {
  std::ifstream status("/proc/" + std::to_string(pid_) + "/status");
  for (std::string word; status >> word && word != name + ":";) {
  }
  size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10;
}

void ServerProcess::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

void ServerProcess::close_input() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

int ServerProcess::wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace splatlight::harness
