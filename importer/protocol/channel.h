// Messages and raw arrays over a connected socket.
#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <stdexcept>

#include "core/scene/description.h"

namespace google::protobuf {
class MessageLite;
}

namespace splatlight::importer {

/// The other end has gone, or sent nonsense.
struct ChannelBroken : std::runtime_error {
  ChannelBroken() : runtime_error("the channel between server and importer broke") {}
};

struct ChannelTimedOut : ChannelBroken {};

/// Owns its socket. Not thread-safe.
class Channel {
 public:
  using Duration = std::chrono::steady_clock::duration;

  /// `patience` is how long it will wait for the other end, all waits together.
  explicit Channel(int socket, Duration patience = Duration::max())
      : socket_(socket), patience_(patience) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes);
  void write(const google::protobuf::MessageLite& message);
  void read(google::protobuf::MessageLite& message);

 private:
  size_t bytes_moved(ssize_t result, short awaited_event);

  int socket_;
  Duration patience_;
};

void for_each_vertex_array(auto& mesh, auto&& visit) {
  visit(mesh.positions);
  visit(mesh.normals);
  visit(mesh.tangents);
  visit(mesh.uvs[0]);
  visit(mesh.uvs[1]);
  visit(mesh.colors);
}

/// Visits a mesh's arrays in the order in which they travel.
void for_each_array(auto& mesh, auto&& visit) {
  visit(mesh.triangles);
  for_each_vertex_array(mesh, visit);
}

}  // namespace splatlight::importer
