#include "importer/protocol/channel.h"

#include <google/protobuf/message_lite.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <string>

namespace splatlight::importer {

constexpr uint64_t kMaxMessageBytes = 64 << 20;

Channel::~Channel() { close(socket_); }

size_t Channel::bytes_moved(ssize_t result, short awaited_event) {
  if (result > 0) return result;
  if (result == 0 || (errno != EAGAIN && errno != EINTR)) throw ChannelBroken();
  if (patience_ <= Duration::zero()) throw ChannelTimedOut();
  const auto start = std::chrono::steady_clock::now();
  pollfd watched{.fd = socket_, .events = awaited_event, .revents = 0};
  poll(&watched, 1, /*timeout=*/100);
  patience_ -= std::chrono::steady_clock::now() - start;
  return 0;
}

void Channel::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    bytes = bytes.subspan(bytes_moved(sent, POLLOUT));
  }
}

void Channel::read(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t received = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    bytes = bytes.subspan(bytes_moved(received, POLLIN));
  }
}

void Channel::write(const google::protobuf::MessageLite& message) {
  const std::string bytes = message.SerializeAsString();
  const uint64_t size = bytes.size();
  write(std::as_bytes(std::span(&size, 1)));
  write(std::as_bytes(std::span(bytes)));
}

void Channel::read(google::protobuf::MessageLite& message) {
  uint64_t size = 0;
  read(std::as_writable_bytes(std::span(&size, 1)));
  if (size > kMaxMessageBytes) throw ChannelBroken();
  std::string bytes(size, '\0');
  read(std::as_writable_bytes(std::span(bytes)));
  if (!message.ParseFromString(bytes)) throw ChannelBroken();
}

}  // namespace splatlight::importer
