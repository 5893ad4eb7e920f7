// A real splatlightd for a test.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace splatlight::harness {

/// A new folder that is removed with all that it holds.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::string path(const std::string& name) const { return root_ / name; }
  /// Returns the file's path.
  [[nodiscard]] std::string write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::filesystem::path root_;
};

/// Listens on a free loopback port unless the flags say otherwise, and ends with the test's
/// process. The const calls are thread-safe.
class ServerProcess {
 public:
  /// Returns once the server listens or has exited. `variables` are NAME=VALUE.
  explicit ServerProcess(std::vector<std::string> flags = {},
                         std::vector<std::string> variables = {});
  ServerProcess(const ServerProcess&) = delete;
  /// Fails the test unless the server was waited for or exits cleanly, as sanitizers tell.
  ~ServerProcess();

  /// Empty if the server did not start.
  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] std::string log() const { return folder_.read("log"); }
  /// The first value of this field in the log.
  [[nodiscard]] std::string logged(const std::string& field) const;
  /// A figure of /proc/PID/status, such as VmRSS, in bytes.
  [[nodiscard]] size_t memory(const std::string& name) const;

  void signal(int number) const;
  void close_input();
  /// The exit status, or -1 after a fatal signal.
  int wait();

 private:
  Folder folder_;
  pid_t pid_ = 0;
  int input_ = -1;
  std::string address_;
};

}  // namespace splatlight::harness
