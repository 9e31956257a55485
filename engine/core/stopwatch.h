#pragma once

#include <chrono>

namespace lume {

/// Measures the time since its construction on a monotonic clock.
class Stopwatch {
public:
    [[nodiscard]] double get_elapsed_seconds() const {
        return std::chrono::duration<double>(Clock::now() - start_).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

}  // namespace lume
