#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <format>
#include <thread>

#include "analysis/synthetic/timelapse.h"
#include "engine/core/files.h"
#include "tests/support/test_process.h"

namespace lume {
namespace {

namespace fs = std::filesystem;
using test::run_program;
using testing::HasSubstr;

/// Provides input frames and an existing output file, and verifies that the output directory is unchanged at the end.
class FaultInjectionTest : public testing::Test {
protected:
    void SetUp() override {
        synthetic::SyntheticTimelapse({}).write_jpegs(input_directory);
        write_file(output_file, "original");
    }

    void TearDown() override {
        EXPECT_EQ(test::read_text(output_file), "original");
        EXPECT_EQ(std::distance(fs::directory_iterator(output_file.parent_path()), {}), 1);
    }

    static void expect_failure(const test::ProcessResult& result, const std::string& expected_message) {
        EXPECT_EQ(result.exit_status, 1);
        EXPECT_THAT(result.standard_error, HasSubstr(expected_message));
    }

    [[nodiscard]] bool has_output_open(const test::TestProcess& process) const {
        std::error_code ignored_error;
        for (fs::directory_iterator file(std::format("/proc/{}/fd", process.get_pid()), ignored_error);
             file != fs::directory_iterator(); file.increment(ignored_error)) {
            if (fs::read_symlink(*file, ignored_error).parent_path() == output_file.parent_path()) return true;
        }
        return false;
    }

    /// Sends `signal` while the process has its output file open. The process is stopped for each check, so it cannot
    /// exit between the check and the signal.
    [[nodiscard]] test::ProcessResult send_signal_during_analysis(int signal) const {
        test::TestProcess process({"factor", input_directory, "-o", output_file, "--force"});
        bool is_output_open = false;
        while (!is_output_open && process.is_running()) {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            siginfo_t state{};
            kill(process.get_pid(), SIGSTOP);
            waitid(P_PID, process.get_pid(), &state, WSTOPPED | WEXITED | WNOWAIT);
            is_output_open = has_output_open(process);
            if (is_output_open) kill(process.get_pid(), signal);
            kill(process.get_pid(), SIGCONT);
        }
        EXPECT_TRUE(is_output_open) << "the program exited before the signal was sent";
        return process.wait_for_exit();
    }

    [[nodiscard]] fs::path create_valid_scene() const {
        EXPECT_EQ(run_program({"factor", input_directory, "-o", scratch / "valid.lume"}).exit_status, 0);
        return scratch / "valid.lume";
    }

    static constexpr const char* kFullDiskPrelude = "trap '' XFSZ; ulimit -f 4";
    test::ScratchDirectory scratch;
    fs::path input_directory = scratch / "frames";
    fs::path output_file = fs::canonical(scratch.path()) / "results/day.lume";
};

TEST_F(FaultInjectionTest, SigintCancelsAnalysis) {
    expect_failure(send_signal_during_analysis(SIGINT), "cancelled");
}

TEST_F(FaultInjectionTest, SigkillLeavesNoPartialFile) {
    EXPECT_EQ(send_signal_during_analysis(SIGKILL).exit_status, 128 + SIGKILL);
}

// Exceeding the file size limit raises SIGXFSZ, which kills the program part-way through writing the scene.
TEST_F(FaultInjectionTest, KillDuringWritePreservesExistingFile) {
    EXPECT_EQ(
        run_program({"factor", input_directory, "-o", output_file, "--force"}, "ulimit -c 0; ulimit -f 4").exit_status,
        128 + SIGXFSZ);
}

TEST_F(FaultInjectionTest, ReportsFullDisk) {
    expect_failure(run_program({"factor", input_directory, "-o", output_file, "--force"}, kFullDiskPrelude),
                   "day.lume: cannot write");
}

TEST_F(FaultInjectionTest, OutputNeverReplacesInput) {
    const fs::path frame = input_directory / "IMG_0003.jpg";
    const Bytes original_bytes = read_file(frame);
    expect_failure(run_program({"factor", input_directory, "-o", frame, "--force"}), "is an input");
    EXPECT_EQ(read_file(frame), original_bytes);
    fs::rename(create_valid_scene(), scratch / "scene.png");
    expect_failure(run_program({"render", scratch / "scene.png", "-o", scratch / "scene.png", "--force"}),
                   "is an input");
}

TEST_F(FaultInjectionTest, ReportsTruncatedOrCorruptScene) {
    Bytes bytes = read_file(create_valid_scene());
    write_file(scratch / "truncated.lume", std::span(bytes).first(bytes.size() - 30));
    bytes[bytes.size() / 2] ^= 1;
    write_file(scratch / "corrupt.lume", bytes);
    for (const std::string name : {"truncated.lume", "corrupt.lume"}) {
        expect_failure(run_program({"export", scratch / name, "-o", output_file.parent_path()}),
                       name + ": damaged scene");
    }
}

TEST_F(FaultInjectionTest, RejectsHugeFileOfOtherFormatWithoutReadingIt) {
    for (const char* name : {"huge.lume", "huge.json"}) {
        write_file(scratch / name, "");
        fs::resize_file(scratch / name, 1ULL << 40);
    }
    expect_failure(run_program({"info", scratch / "huge.lume"}), "not a scene");
    expect_failure(run_program({"render", scratch / "huge.json", "-o", scratch / "a.png"}), "too large for a project");
}

TEST_F(FaultInjectionTest, ExportPreservesExistingFilesOnFullDisk) {
    const fs::path scene = create_valid_scene();
    const fs::path image_file = scratch / "layers/skylight.png";
    write_file(image_file, "original");
    expect_failure(run_program({"export", scene, "-o", image_file.parent_path(), "--force"}, kFullDiskPrelude),
                   "cannot write");
    EXPECT_EQ(test::read_text(image_file), "original");
}

TEST_F(FaultInjectionTest, EscapesControlCharactersOfFileNameInLog) {
    write_file(input_directory / "a\033[2J\nDone {}.jpg", "");
    const test::ProcessResult result = run_program({"factor", input_directory, "-o", scratch / "valid.lume"});
    EXPECT_EQ(result.exit_status, 0);
    EXPECT_THAT(result.standard_error, HasSubstr("a\\x1b[2J\\x0aDone {}.jpg: damaged (an empty file)"));
}

}  // namespace
}  // namespace lume
