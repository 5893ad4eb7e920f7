// Renders a scene on a server, with the installed client library.
#include <splatlight/client.h>

#include <iostream>

namespace sl = splatlight::client;

int main(int argc, char** argv) try {
  if (argc != 4) throw sl::Error("usage: render SERVER SCENE OUT.png");
  sl::Client client({.address = argv[1]});
  sl::Job job = client.submit(sl::Submission(argv[2]));

  splatlight::v1::RenderRequest request;
  request.set_width(320);
  request.set_height(180);
  request.set_encoding(sl::encoding_for(sl::image_format(argv[3])));
  sl::save(client.render(job, request), argv[3]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
