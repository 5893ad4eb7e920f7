// Access, flags, logs and metrics.
#include <arpa/inet.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <sstream>

#include "tests/server/harness/harness.h"

namespace splatlight::harness {
namespace {

using testing::Not;

/// Writes NAME.pem and NAME.key, for 127.0.0.1 and signed by itself.
void make_certificate(const Folder& folder, const std::string& name) {
  const std::string command =
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=" + name +
      " -addext subjectAltName=IP:127.0.0.1 -out '" + folder.path(name + ".pem") + "' -keyout '" +
      folder.path(name + ".key") + "' 2>/dev/null";
  ASSERT_EQ(std::system(command.c_str()), 0);
}

/// What the server says as it refuses to start.
std::string refusal(std::vector<std::string> flags, std::vector<std::string> variables = {}) {
  ServerProcess server(std::move(flags), std::move(variables));
  if (!server.address().empty()) return "it started";
  EXPECT_GT(server.wait(), 0);
  return server.log();
}

std::string scrape(int port) {
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{AF_INET, htons(uint16_t(port)), {htonl(INADDR_LOOPBACK)}, {}};
  EXPECT_EQ(connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  constexpr std::string_view kRequest = "GET /metrics HTTP/1.0\r\n\r\n";
  EXPECT_GT(write(connection, kRequest.data(), kRequest.size()), 0);
  std::string page(kMebibyte, '\0');
  page.resize(size_t(recv(connection, page.data(), page.size(), MSG_WAITALL)));
  close(connection);
  return page;
}

TEST(Access, TokensOwnTheirJobsAndAnIdIsTheKeyToRender) {
  const Folder folder;
  const ServerProcess server(
      {"--log-level", "debug", "--tokens",
       folder.write("tokens", "# The team\nsecret-a\n\nsecret-b\r\nsecret-root admin\n")});
  const RawClient a(server.address(), "secret-a");
  const RawClient b(server.address(), "secret-b");
  const RawClient admin(server.address(), "secret-root");
  for (const char* token : {"", "secret", "#"}) {
    const RawClient stranger(server.address(), token);
    EXPECT_EQ(stranger.status().code(), grpc::UNAUTHENTICATED);
    EXPECT_EQ(stranger.upload("x").error_code(), grpc::UNAUTHENTICATED);
    EXPECT_EQ(stranger.render({}).code(), grpc::UNAUTHENTICATED);
  }

  const std::string job = a.submit(room());
  const auto listed = [](const RawClient& client) {
    return client.call(&Stub::ListJobs)->jobs_size();
  };
  EXPECT_THAT((std::array{listed(a), listed(b), listed(admin)}), testing::ElementsAre(1, 0, 1));
  EXPECT_TRUE(b.render(small_render(job, v1::MODE_EXACT)).status.ok());
  EXPECT_EQ(b.remove(job).error_code(), grpc::PERMISSION_DENIED);

  b.submit(room());
  EXPECT_TRUE(a.remove(job).ok());
  EXPECT_THAT((std::array{listed(a), listed(b)}), testing::ElementsAre(0, 1));
  EXPECT_TRUE(admin.remove(job).ok());
  EXPECT_EQ(b.get(job).code(), grpc::NOT_FOUND);

  OpenUpload begun = a.start_upload(sha256("abc"), 3, "x");
  finish(begun);
  EXPECT_EQ(b.received(sha256("abc")), 0) << "nobody resumes from another's bytes";
  EXPECT_THAT(server.log(), Not(HasSubstr("secret")));
}

TEST(Access, TlsAdmitsOnlyCertifiedClients) {
  const Folder folder;
  for (const char* name : {"server", "known", "stranger"}) make_certificate(folder, name);
  const ServerProcess server({"--tls-cert", folder.path("server.pem"), "--tls-key",
                              folder.path("server.key"), "--tls-client-ca",
                              folder.path("known.pem")});
  const auto code_as = [&](const std::string& name) {
    const auto credentials = grpc::SslCredentials(
        {folder.read("server.pem"), folder.read(name + ".key"), folder.read(name + ".pem")});
    return RawClient(server.address(), "", credentials).status().code();
  };
  EXPECT_EQ(code_as("known"), grpc::OK);
  EXPECT_EQ(code_as("stranger"), grpc::UNAVAILABLE);
  EXPECT_EQ(code_as("none"), grpc::UNAVAILABLE);
  EXPECT_EQ(RawClient(server.address()).status().code(), grpc::UNAVAILABLE);
  EXPECT_THAT(
      refusal({"--tls-cert", folder.path("server.pem"), "--tls-key", folder.path("known.key")}),
      HasSubstr("TLS files"));
}

TEST(Access, OffLoopbackNeedsTlsAndAWayToKnowClients) {
  const Folder folder;
  make_certificate(folder, "server");
  // Past the guard, the empty file stops the server before it opens a port.
  const std::string tokens = "SPLATLIGHTD_TOKENS=" + folder.write("tokens", "");
  const std::string certificate = "SPLATLIGHTD_TLS_CERT=" + folder.path("server.pem");
  const std::string key = "SPLATLIGHTD_TLS_KEY=" + folder.path("server.key");
  const std::vector<std::string> remote{"--listen", "0.0.0.0:0"};
  const auto guarded = HasSubstr("is not loopback");
  const auto admitted = HasSubstr("holds no token");
  EXPECT_THAT(refusal(remote), guarded);
  EXPECT_THAT(refusal(remote, {tokens}), guarded);
  EXPECT_THAT(refusal(remote, {certificate, key}), guarded);
  EXPECT_THAT(refusal(remote, {tokens, "SPLATLIGHTD_TRUSTED_NETWORK=false"}), guarded);
  EXPECT_THAT(refusal(remote, {tokens, certificate, key}), admitted);
  EXPECT_THAT(refusal(remote, {tokens, "SPLATLIGHTD_TRUSTED_NETWORK=true"}), admitted);
}

TEST(Flags, ComeFromVariablesToo) {
  const ServerProcess server({"--threads", "3"},
                             {"SPLATLIGHTD_MEMORY_LIMIT=2GiB", "SPLATLIGHTD_THREADS=7"});
  const auto status = RawClient(server.address()).status();
  EXPECT_EQ(status->memory_limit(), 2048 * kMebibyte);
  EXPECT_EQ(status->threads(), 3);
}

TEST(Flags, ThatAreWrongStopTheServerWithTheCause) {
  const Folder folder;
  const ServerProcess first;
  EXPECT_THAT(refusal({"--listen", first.address()}), HasSubstr("the address is taken"));
  EXPECT_THAT(refusal({"--listen", "localhost"}), HasSubstr("HOST:PORT"));
  EXPECT_THAT(refusal({"--memory-limit", "-1"}), HasSubstr("--memory-limit"));
  EXPECT_THAT(refusal({}, {"SPLATLIGHTD_MEMORY_LIMIT=lots"}), HasSubstr("--memory-limit"));
  EXPECT_THAT(refusal({"--threads", "0"}), HasSubstr("--threads"));
  EXPECT_THAT(refusal({"--tokens", folder.write("empty", "# none\n")}), HasSubstr("no token"));
  EXPECT_THAT(refusal({"--tokens", folder.write("odd", "a\nsecret root")}),
              testing::AllOf(HasSubstr("line 2"), Not(HasSubstr("secret"))));
}

TEST(Logs, AreJsonLinesWhateverClientsSendAndMatchTheReplysId) {
  const auto [server, client] = Running();
  OpenRender call = client.start_render(small_render("\"}\n{\"event\":\"forged\\"));
  EXPECT_EQ(read_frame(call).code(), grpc::NOT_FOUND);
  const auto id = call.context->GetServerTrailingMetadata().find("splatlight-request-id")->second;
  EXPECT_EQ(server.logged("request"), std::string(id.data(), id.size()));

  std::istringstream log(server.log());
  std::vector<std::string> events;
  for (std::string line; std::getline(log, line);) {
    google::protobuf::Struct object;
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(line, &object).ok()) << line;
    events.push_back(object.fields().at("event").string_value());
  }
  std::erase(events, "grpc");
  EXPECT_THAT(events, testing::ElementsAre("listening", "request"));
}

TEST(Metrics, CountCacheHitsMemoryRaysAndLatency) {
  const auto [server, client] = Running({"--metrics-listen", "127.0.0.1:0", "--memory-limit=1GB"});
  client.submit(room());
  client.render(small_render(client.submit(room()), v1::MODE_EXACT));
  const std::string page = scrape(std::stoi(server.logged("metrics_port")));
  for (const char* line :
       {"splatlight_cache_hits_total 1\n", "splatlight_memory_limit_bytes 1000000000\n",
        "splatlight_queued_requests 0\n", "splatlight_camera_rays_total 3072\n",
        "splatlight_request_seconds_count{code=\"OK\",method=\"CreateJob\"} 2\n"}) {
    EXPECT_THAT(page, HasSubstr(line));
  }
}

}  // namespace
}  // namespace splatlight::harness
