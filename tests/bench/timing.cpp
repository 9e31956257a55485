#include "tests/bench/timing.h"

#include <malloc.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>

#include "engine/core/stopwatch.h"
#include "tests/support/test_process.h"

namespace lume::bench {
namespace {

/// Resets this process's peak resident set size, which Linux includes in the peak of a child process.
void reset_peak_memory() {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;
}

}  // namespace

LimitCheck ProcessMeasurement::report_peak_memory() const {
    return {std::format("{:.2f} GB", peak_gigabytes)};
}

double measure_seconds(const std::function<void()>& work) {
    const Stopwatch stopwatch;
    work();
    return stopwatch.get_elapsed_seconds();
}

ProcessMeasurement measure_process(const std::vector<std::string>& command, const std::string& prelude) {
    reset_peak_memory();
    test::ProcessResult result;
    const double seconds = measure_seconds([&] {
        result = test::TestProcess(command.front(), {command.begin() + 1, command.end()}, prelude).wait_for_exit();
    });
    if (result.exit_status != 0) throw Error("{} failed: {}", command.front(), result.standard_error);
    return {seconds, static_cast<double>(result.peak_resident_bytes) / 1e9, result.standard_output};
}

ProcessMeasurement measure_median(const std::function<ProcessMeasurement()>& measure) {
    std::vector<ProcessMeasurement> measurements{measure()};
    const std::size_t run_count = measurements[0].seconds < 1 ? 5 : measurements[0].seconds < 4 ? 3 : 1;
    while (measurements.size() < run_count) measurements.push_back(measure());
    std::ranges::sort(measurements, {}, &ProcessMeasurement::seconds);
    return measurements[run_count / 2];
}

ProcessMeasurement measure_median_process(const std::vector<std::string>& command) {
    return measure_median([&] { return measure_process(command); });
}

double measure_median_seconds(const std::function<void()>& work) {
    return measure_median([&] { return ProcessMeasurement{measure_seconds(work)}; }).seconds;
}

std::string read_proc_entry(const std::string& file, std::string_view key) {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with(key)) return line.substr(line.find(':') + 2);
    }
    return {};
}

std::string format_duration(double seconds) {
    if (seconds < 0.2) return std::format("{:.0f} ms", 1000 * seconds);
    return std::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 1);
}

FrameTimings parse_frame_timings(const ProcessMeasurement& measurement) {
    const auto report = nlohmann::json::parse(measurement.standard_output);
    const auto get_seconds = [&](const char* key) { return report.at(key).get<double>() / 1000; };
    return {get_seconds("first_frame_ms"), get_seconds("play_ms"), get_seconds("seek_ms")};
}

}  // namespace lume::bench
