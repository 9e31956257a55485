#include "viewer/show/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "engine/core/error.h"

namespace lume::show {
namespace {

// The exit statuses follow the shell's convention.
constexpr int kExecFailureStatus = 127;
constexpr int kSignalStatusOffset = 128;

constexpr int kPollTimeoutMs = 100;
constexpr std::size_t kReadBufferSize = 4096;

}  // namespace

Subprocess::Subprocess(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "chronolume");
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
    std::array<int, 2> pipe_descriptors{};
    if (pipe2(pipe_descriptors.data(), O_CLOEXEC) != 0)
        throw Error("cannot start a process: pipe2 failed: {}", std::generic_category().message(errno));
    const auto [read_descriptor, write_descriptor] = pipe_descriptors;
    pid_ = fork();
    if (pid_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(write_descriptor, STDOUT_FILENO);
        dup2(write_descriptor, STDERR_FILENO);
        // This path stays valid after an upgrade has replaced the executable on disk.
        execv("/proc/self/exe", argv.data());
        _exit(kExecFailureStatus);
    }
    const int fork_error = errno;
    close(write_descriptor);
    pipe_descriptor_ = read_descriptor;
    if (pid_ > 0) return;
    close(pipe_descriptor_);
    throw Error("cannot start a process: fork failed: {}", std::generic_category().message(fork_error));
}

Subprocess::~Subprocess() {
    close(pipe_descriptor_);
    if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
}

std::optional<int> Subprocess::poll_output(const LogCallback& handle_line) {
    pollfd poll_request{pipe_descriptor_, POLLIN, 0};
    if (poll(&poll_request, 1, kPollTimeoutMs) <= 0) return std::nullopt;
    std::array<char, kReadBufferSize> buffer{};
    if (const auto byte_count = read(pipe_descriptor_, buffer.data(), buffer.size()); byte_count > 0) {
        output_buffer_.append(buffer.data(), byte_count);
        for (auto newline = output_buffer_.find('\n'); newline != std::string::npos;
             newline = output_buffer_.find('\n')) {
            handle_line(std::string_view(output_buffer_).substr(0, newline));
            output_buffer_.erase(0, newline + 1);
        }
        return std::nullopt;
    }
    // End of file: the child has closed the pipe by terminating.
    int wait_status = 0;
    waitpid(std::exchange(pid_, 0), &wait_status, 0);
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : kSignalStatusOffset + WTERMSIG(wait_status);
}

}  // namespace lume::show
