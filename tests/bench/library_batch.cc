// Saves some frames of a batch as PNG through the client library, for the benchmark to time.
#include <iostream>

#include "client/views/views.h"
#include "splatlight/client.h"

namespace sl = splatlight::client;

int main(int argc, char** argv) try {
  if (argc != 7) throw sl::Error("usage: library_batch SERVER JOB VIEWS WIDTH HEIGHT OUT.png");
  sl::Client client({.address = argv[1]});
  sl::Job job = client.find_job(argv[2]);
  std::vector<splatlight::v1::Camera> cameras;
  for (const sl::View& view : sl::read_views(argv[3]).views) cameras.push_back(view.camera);

  splatlight::v1::RenderRequest settings;
  settings.set_width(std::stoi(argv[4]));
  settings.set_height(std::stoi(argv[5]));
  settings.set_encoding(sl::encoding_for(sl::ImageFormat::kPng));
  client.render_batch(job, settings, cameras,
                      [&](size_t, const sl::Picture& picture) { sl::save(picture, argv[6]); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
