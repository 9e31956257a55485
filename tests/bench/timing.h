#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/bench/result_table.h"

namespace lume::bench {

inline const std::string kProgramPath = LUME_PROGRAM;

/// The wall-clock time, peak resident memory and output of one process, from spawn to exit.
struct ProcessMeasurement {
    double seconds = 0;
    double peak_gigabytes = 0;
    std::string standard_output;

    /// Returns the table cell for `peak_gigabytes`, without a target.
    [[nodiscard]] LimitCheck report_peak_memory() const;
};

[[nodiscard]] double measure_seconds(const std::function<void()>& work);

/// Runs `command`, and throws if its exit status is not 0. `prelude` is shell code that runs first.
ProcessMeasurement measure_process(const std::vector<std::string>& command, const std::string& prelude = ":");

/// Returns the run with the median time: of 5 runs if the first takes under 1 s, of 3 if under 4 s, and otherwise of 1.
[[nodiscard]] ProcessMeasurement measure_median(const std::function<ProcessMeasurement()>& measure);
[[nodiscard]] ProcessMeasurement measure_median_process(const std::vector<std::string>& command);
[[nodiscard]] double measure_median_seconds(const std::function<void()>& work);

/// Returns the value of the "key: value" line for `key` in a file such as /proc/cpuinfo, or an empty string.
[[nodiscard]] std::string read_proc_entry(const std::string& file, std::string_view key);

/// Formats `seconds` in milliseconds below 0.2 s, and in seconds otherwise.
[[nodiscard]] std::string format_duration(double seconds);

/// The output of `chronolume bench`: the time to the first frame, and the time per frame in playback and after a seek.
struct FrameTimings {
    double first_frame_seconds = 0;
    double playback_seconds = 0;
    double seek_seconds = 0;
};
[[nodiscard]] FrameTimings parse_frame_timings(const ProcessMeasurement& measurement);

}  // namespace lume::bench
