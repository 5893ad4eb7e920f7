// Live pictures in the tev image viewer, over its TCP protocol.
#pragma once

#include <string>

#include "client/cli/console.h"
#include "splatlight/picture.h"

namespace splatlight::client {

/// A viewer that is absent, or goes away, costs a warning and never the render.
class TevDisplay {
 public:
  TevDisplay(std::string address, std::string image_name, Console& console);
  TevDisplay(const TevDisplay&) = delete;
  TevDisplay& operator=(const TevDisplay&) = delete;
  ~TevDisplay();

  [[nodiscard]] bool is_connected() const { return socket_ >= 0; }
  void show(const Picture& picture, const v1::Tile& tile);

 private:
  void send(const std::string& packet);
  void give_up(const char* cause);

  std::string address_;
  std::string image_name_;
  Console& console_;
  int socket_ = -1;
  std::pair<uint32_t, uint32_t> size_{};  ///< Of the image that the viewer holds.
};

}  // namespace splatlight::client
