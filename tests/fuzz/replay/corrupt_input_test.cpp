#include <gmock/gmock.h>

#include <expected>
#include <format>
#include <random>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "tests/fuzz/fuzz_targets.h"

namespace lume::test {
namespace {

constexpr int kMutationCount = 150;
constexpr int kTruncationCount = 50;

/// Returns the decoded content or the Error's message. Any other exception, crash or sanitizer report fails the test.
std::expected<Bytes, std::string> try_read(const FuzzTarget& target, std::span<const std::uint8_t> bytes) {
    try {
        return target.read(bytes);
    } catch (const Error& error) {
        EXPECT_STRNE(error.what(), "");
        EXPECT_THAT(error.what(), testing::HasSubstr(std::string(target.message_text)));
        return std::unexpected(error.what());
    }
}

/// ZIP and PNG protect their content with CRCs.
bool has_checksums(const Bytes& file) {
    return as_string_view(file).starts_with("PK") || as_string_view(file).starts_with("\x89PNG");
}

/// Calls `check(target, seed, decoded_seed)` for every valid seed.
template <typename Check>
void check_each_seed(Check check) {
    for (const FuzzTarget& target : get_fuzz_targets()) {
        for (const Bytes& seed : target.make_seeds()) {
            SCOPED_TRACE(std::format("{} seed of {} bytes", target.name, seed.size()));
            const auto decoded = try_read(target, seed);
            ASSERT_TRUE(decoded) << decoded.error();
            check(target, seed, *decoded);
        }
    }
}

TEST(CorruptInput, TruncatedFileIsRejectedUnlessContentIsComplete) {
    check_each_seed([](const FuzzTarget& target, const Bytes& seed, const Bytes& expected) {
        EXPECT_FALSE(try_read(target, std::span(seed).first(seed.size() / 3)));
        for (std::size_t i = 0; i < kTruncationCount; ++i) {
            const std::size_t size = (seed.size() - 1) * i / (kTruncationCount - 1);
            const auto decoded = try_read(target, std::span(seed).first(size));
            EXPECT_TRUE(!decoded || *decoded == expected) << "accepted the first " << size << " bytes";
        }
    });
}

TEST(CorruptInput, MutatedByteIsRejectedOrYieldsValidContent) {
    check_each_seed([](const FuzzTarget& target, const Bytes& seed, const Bytes& expected) {
        std::mt19937 random(1);
        int rejection_count = 0;
        for (int i = 0; i < kMutationCount; ++i) {
            Bytes mutated = seed;
            const std::size_t offset = random() % seed.size();
            mutated[offset] ^= static_cast<std::uint8_t>(1 + random() % 255);
            const auto decoded = try_read(target, mutated);
            rejection_count += decoded ? 0 : 1;
            EXPECT_TRUE(!decoded || !has_checksums(seed) || *decoded == expected)
                << "a change at offset " << offset << " altered the content undetected";
        }
        EXPECT_GT(rejection_count, 0);
    });
}

}  // namespace
}  // namespace lume::test
