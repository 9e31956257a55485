#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/show/show.h"

namespace lume::show {

/// A child process that runs this executable, with its standard output and error on one pipe. It receives SIGKILL when
/// this object is destroyed or the thread that created it exits.
class Subprocess {
public:
    /// `arguments` exclude the program name.
    explicit Subprocess(std::vector<std::string> arguments);
    ~Subprocess();
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;

    [[nodiscard]] int get_pid() const { return pid_; }
    /// Waits up to 100 ms for output, and calls `handle_line` for each complete line. Once the child has terminated,
    /// returns its exit status, or 128 plus the number of the signal that killed it.
    [[nodiscard]] std::optional<int> poll_output(const LogCallback& handle_line);

private:
    int pid_ = 0;
    int pipe_descriptor_ = -1;
    /// Output after the last newline.
    std::string output_buffer_;
};

}  // namespace lume::show
