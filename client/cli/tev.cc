#include "client/cli/tev.h"

#include <fmt/core.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "splatlight/error.h"

namespace splatlight::client {
namespace {

// A packet is its own length, its type, whether to take the focus, the image's name, and fields.
// Numbers are little-endian, and strings end in a zero.
enum class PacketType : char { kCreateImage = 4, kUpdateImageV3 = 6 };
constexpr int32_t kChannels = 4;
constexpr std::string_view kChannelNames{"R\0G\0B\0A\0", 8};

template <class Number, class... Values>
std::string bytes_of(Values... values) {
  const Number numbers[] = {Number(values)...};
  return {reinterpret_cast<const char*>(numbers), sizeof numbers};
}

std::string packet(PacketType type, const std::string& image, const std::string& fields) {
  const std::string body = bytes_of<char>(type, type == PacketType::kCreateImage) + image + '\0';
  return bytes_of<uint32_t>(sizeof(uint32_t) + body.size() + fields.size()) + body + fields;
}

}  // namespace

TevDisplay::TevDisplay(std::string address, std::string image_name, Console& console)
    : address_(std::move(address)), image_name_(std::move(image_name)), console_(console) {
  const size_t colon = address_.rfind(':');
  if (colon == address_.npos) throw Error("--display: expected HOST:PORT, such as localhost:14158");
  std::string host = address_.substr(0, colon);
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), &address_[colon + 1], &hints, &found)) {
    give_up(gai_strerror(error));
    return;
  }
  for (const addrinfo* peer = found; peer != nullptr && socket_ < 0; peer = peer->ai_next) {
    socket_ = socket(peer->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const timeval patience{.tv_sec = 3, .tv_usec = 0};
    setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (connect(socket_, peer->ai_addr, peer->ai_addrlen) != 0) close(std::exchange(socket_, -1));
  }
  if (!is_connected()) give_up(std::strerror(errno));
  freeaddrinfo(found);
}

TevDisplay::~TevDisplay() {
  if (is_connected()) close(socket_);
}

void TevDisplay::show(const Picture& picture, const v1::Tile& tile) {
  const std::string channels = bytes_of<int32_t>(kChannels).append(kChannelNames);
  if (const std::pair size(picture.width(), picture.height()); std::exchange(size_, size) != size) {
    send(packet(PacketType::kCreateImage, image_name_,
                bytes_of<int32_t>(size.first, size.second) + channels));
  }
  const v1::Rect& rect = tile.rect();
  const v1::Rect& region = picture.start.region();
  const size_t left = rect.x() - region.x();
  const size_t top = rect.y() - region.y();
  const std::string place = bytes_of<int32_t>(left, top, rect.width(), rect.height());
  std::string pixels;  // From the picture, since the tile may be compact.
  for (size_t y = top; y < top + rect.height(); ++y) {
    const float* row = &picture.rgba[(y * picture.width() + left) * kChannels];
    pixels.append(reinterpret_cast<const char*>(row), sizeof(float) * kChannels * rect.width());
  }
  const std::string offsets_and_strides =
      bytes_of<int64_t>(0, 1, 2, 3, kChannels, kChannels, kChannels, kChannels);
  send(packet(PacketType::kUpdateImageV3, image_name_,
              channels + place + offsets_and_strides + pixels));
}

void TevDisplay::send(const std::string& packet) {
  for (size_t sent = 0; is_connected() && sent < packet.size();) {
    const ssize_t more = ::send(socket_, &packet[sent], packet.size() - sent, MSG_NOSIGNAL);
    if (more < 0) give_up(std::strerror(errno));
    sent += size_t(more);
  }
}

void TevDisplay::give_up(const char* cause) {
  console_.warn(fmt::format("going on without the display at {}: {}", address_, cause));
  if (is_connected()) close(std::exchange(socket_, -1));
}

}  // namespace splatlight::client
