#include "tests/server/harness/harness.h"

namespace splatlight::harness {
namespace {

grpc::Status send(const RawClient& client, const std::string& digest, size_t size,
                  std::string_view bytes, size_t offset = 0) {
  OpenUpload call = client.start_upload(digest, size, bytes, offset);
  return finish(call);
}

TEST(Uploads, AreStoredUnderTheirDigest) {
  const auto [server, client] = Running();
  for (const std::string& bytes : {std::string(), std::string(5 * kMebibyte + 1, 'x')}) {
    EXPECT_EQ(client.received(sha256(bytes)), 0);
    EXPECT_TRUE(client.upload(bytes).ok());
    EXPECT_EQ(client.received(sha256(bytes)), std::nullopt);
    EXPECT_TRUE(client.upload(bytes).ok());
  }
}

TEST(Uploads, ResumeWhereAnInterruptedOneStopped) {
  const auto [server, client] = Running();
  const std::string digest = sha256("0123456789");
  {
    const OpenUpload cut = client.start_upload(digest, 10, "0123");
    ASSERT_TRUE(eventually([&] { return client.received(digest) == 4; }));
  }
  const grpc::Status gap = send(client, digest, 10, "789", 7);
  EXPECT_EQ(gap.error_code(), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(detail_of<v1::FindMissingFilesResponse>(gap).value().missing(0).received(), 4);
  EXPECT_TRUE(send(client, digest, 10, "456789", 4).ok());
  EXPECT_EQ(client.received(digest), std::nullopt);
}

TEST(Uploads, CannotPoisonAFile) {
  const auto [server, client] = Running();
  const std::string digest = sha256("honest");
  EXPECT_TRUE(refused(send(client, digest, 6, "forged"), grpc::INVALID_ARGUMENT, "digest"));
  EXPECT_EQ(client.received(digest), 0);

  // Nor can a planted beginning, of the right size or another, keep the real file out.
  EXPECT_FALSE(send(client, digest, 6, "for").ok());
  EXPECT_EQ(send(client, digest, 6, "est", 3).error_code(), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(client.received(digest), 0);
  EXPECT_FALSE(send(client, digest, 6, "forge").ok());
  EXPECT_TRUE(client.upload("honest").ok());
  EXPECT_FALSE(send(client, sha256("other"), 99, "forge").ok());
  EXPECT_TRUE(client.upload("other").ok());
}

TEST(Uploads, OfOneFileByEightClientsTakeOneFilesMemory) {
  const Running running({"--memory-limit", "12MiB"});
  const std::string bytes(8 * kMebibyte, 'x');
  const auto stored =
      in_parallel(8, [&](int) { return RawClient(running.server.address()).upload(bytes).ok(); });
  EXPECT_THAT(stored, testing::Each(true));
  EXPECT_EQ(running.client.received(sha256(bytes)), std::nullopt);
  EXPECT_NEAR(running.client.status()->memory_used(), bytes.size(), 10'000);
}

TEST(Uploads, ThatMakeNoSenseAreRefused) {
  const auto [server, client] = Running({"--max-upload", "1KiB"});
  const std::string digest = sha256("abc");
  EXPECT_TRUE(refused(send(client, "ABC", 3, "abc"), grpc::INVALID_ARGUMENT, "SHA-256"));
  EXPECT_TRUE(refused(send(client, digest, 3, "abcd"), grpc::INVALID_ARGUMENT, "past"));
  EXPECT_TRUE(refused(send(client, digest, 3, "c", UINT64_MAX), grpc::INVALID_ARGUMENT, "past"));
  EXPECT_TRUE(refused(send(client, digest, 1025, ""), grpc::RESOURCE_EXHAUSTED,
                      "1025 bytes in a file (--max-upload); the limit is 1024"));
}

}  // namespace
}  // namespace splatlight::harness
