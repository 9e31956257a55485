#include "engine/core/files.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>

#include "tests/support/scratch_directory.h"

namespace lume {
namespace {

using testing::HasSubstr;

class PendingFileDeathTest : public testing::Test {
protected:
    void SetUp() override { write_file(scratch / "a.txt", "original"); }

    void TearDown() override {
        EXPECT_EQ(test::read_text(scratch / "a.txt"), "original");
        EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
    }

    test::ScratchDirectory scratch;
};

TEST_F(PendingFileDeathTest, LeavesNoPartialFileWhenKilled) {
    const auto write_until_killed = [&] {
        PendingFile pending(scratch / "a.txt");
        pending.append(Bytes(1 << 20));
        std::raise(SIGKILL);
    };
    EXPECT_EXIT(write_until_killed(), testing::KilledBySignal(SIGKILL), "");
}

TEST_F(PendingFileDeathTest, ReportsFullDisk) {
    const auto write_past_limit = [&] {
        test::limit_file_size(4096);
        std::fputs(test::get_error_message([&] { write_file(scratch / "a.txt", Bytes(1 << 20)); }).c_str(), stderr);
        std::_Exit(1);
    };
    EXPECT_EXIT(write_past_limit(), testing::ExitedWithCode(1), "a.txt: cannot write");
}

TEST(PendingFile, LeavesExistingFileUnchangedWithoutCommit) {
    const test::ScratchDirectory scratch;
    write_file(scratch / "a.txt", "original");
    PendingFile(scratch / "a.txt").append(Bytes{1, 2, 3});
    EXPECT_EQ(test::read_text(scratch / "a.txt"), "original");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(PendingFile, ReportsUnwritablePath) {
    const test::ScratchDirectory scratch;
    write_file(scratch / "file", "");
    EXPECT_THAT(test::get_error_message([&] { write_file(scratch / "file/a.txt", "x"); }),
                HasSubstr("file/a.txt: cannot write"));
}

TEST(PendingFile, PreservesLinksAndPermissionsAndRejectsPipes) {
    const test::ScratchDirectory scratch;
    write_file(scratch / "private", "original");
    std::filesystem::permissions(scratch / "private", std::filesystem::perms(0600));
    std::filesystem::create_symlink("private", scratch / "link");
    write_file(scratch / "link", "updated");
    EXPECT_EQ(test::read_text(scratch / "private"), "updated");
    EXPECT_EQ(std::filesystem::status(scratch / "private").permissions(), std::filesystem::perms(0600));
    ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
    EXPECT_THAT(test::get_error_message([&] { write_file(scratch / "pipe", "x"); }), HasSubstr("a device or a pipe"));
}

TEST(RequireDistinctFromInputs, DetectsInputThroughAnyPath) {
    const test::ScratchDirectory scratch;
    const std::array inputs{scratch / "in.mp4"};
    write_file(inputs[0], "footage");
    write_file(scratch / "other", "");
    std::filesystem::create_symlink("in.mp4", scratch / "link");
    for (const char* name : {"in.mp4", "link", "new/../in.mp4"}) {
        EXPECT_THAT(test::get_error_message([&] { require_distinct_from_inputs(scratch / name, inputs); }),
                    HasSubstr("is an input"));
    }
    for (const char* name : {"other", "new"}) EXPECT_NO_THROW(require_distinct_from_inputs(scratch / name, inputs));
}

}  // namespace
}  // namespace lume
