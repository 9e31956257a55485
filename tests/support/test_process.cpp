#include "tests/support/test_process.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace lume::test {

TestProcess::TestProcess(const std::vector<std::string>& arguments, const std::string& prelude)
    : TestProcess(LUME_PROGRAM, arguments, prelude) {}

TestProcess::TestProcess(const std::string& executable, const std::vector<std::string>& arguments,
                         const std::string& prelude) {
    const std::string script = R"(exec </dev/null >"$0/output" 2>"$0/errors"; )" + prelude + R"(; exec "$@")";
    std::vector<std::string> shell_arguments{"sh", "-c", script, stream_directory_.path(), executable};
    shell_arguments.insert(shell_arguments.end(), arguments.begin(), arguments.end());
    std::vector<char*> argv(shell_arguments.size() + 1);
    std::ranges::transform(shell_arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
    if (posix_spawnp(&pid_, "sh", nullptr, nullptr, argv.data(), environ) != 0)
        throw Error("cannot spawn sh to run {}", executable);
}

TestProcess::~TestProcess() {
    if (pid_ != 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
}

bool TestProcess::is_running() const {
    siginfo_t exit_info{};
    return pid_ != 0 && waitid(P_PID, pid_, &exit_info, WEXITED | WNOHANG | WNOWAIT) == 0 && exit_info.si_pid == 0;
}

ProcessResult TestProcess::wait_for_exit() {
    int status = 0;
    rusage usage{};
    if (pid_ == 0 || wait4(std::exchange(pid_, 0), &status, 0, &usage) < 0)
        throw Error("cannot wait for the child process: it has already been reaped");
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(stream_directory_ / "output"),
            read_text(stream_directory_ / "errors"), static_cast<std::size_t>(usage.ru_maxrss) * 1024};
}

}  // namespace lume::test
