#pragma once

#include <string>
#include <vector>

#include "tests/support/scratch_directory.h"

namespace lume::test {

struct ProcessResult {
    /// The exit status, or 128 plus the number of the terminating signal.
    int exit_status = 0;
    std::string standard_output;
    std::string standard_error;
    /// Peak resident set size. It is at least the parent's peak at the time of the spawn.
    std::size_t peak_resident_bytes = 0;
};

/// A child process with captured output. A test that runs `chronolume` needs `add_dependencies(... chronolume)`.
class TestProcess {
public:
    /// Starts the built `chronolume`. `prelude` is shell code that runs first, such as "export DISPLAY=:1" or "ulimit
    /// -f 8".
    explicit TestProcess(const std::vector<std::string>& arguments, const std::string& prelude = ":");
    /// Starts `executable`, which is a path or a name to look up in PATH.
    TestProcess(const std::string& executable, const std::vector<std::string>& arguments, const std::string& prelude);
    /// Sends SIGKILL if the process is still running.
    ~TestProcess();
    TestProcess(const TestProcess&) = delete;
    TestProcess& operator=(const TestProcess&) = delete;

    [[nodiscard]] int get_pid() const { return pid_; }
    [[nodiscard]] bool is_running() const;
    ProcessResult wait_for_exit();

private:
    ScratchDirectory stream_directory_;
    int pid_ = 0;
};

/// Runs the built `chronolume` to completion.
inline ProcessResult run_program(const std::vector<std::string>& arguments, const std::string& prelude = ":") {
    return TestProcess(arguments, prelude).wait_for_exit();
}

}  // namespace lume::test
