
#include <format>
#include <map>

#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/timing.h"

namespace lume::bench {
namespace {

/// Times `factor` on `sequence`. The result is cached, since several rows use it.
const ProcessMeasurement& measure_factor_once(SequenceSize sequence) {
    static std::map<std::string, ProcessMeasurement> measurements;
    if (!measurements.contains(sequence.format_name()))
        measurements[sequence.format_name()] =
            measure_median_process(make_factor_command(sequence, ensure_timelapse_scene(sequence)));
    return measurements[sequence.format_name()];
}

std::string format_factor_description(SequenceSize sequence) {
    return std::format("`factor`, {} frames of {}", sequence.frame_count, format_size(sequence.size));
}

void compare_factor_with_x264(SequenceSize sequence) {
    const ProcessMeasurement& measurement = measure_factor_once(sequence);
    const ProcessMeasurement x264 =
        measure_median_process(make_x264_command(sequence, ensure_timelapse_video(sequence)));
    print_row({format_factor_description(sequence), format_duration(measurement.seconds),
               "x264: " + format_duration(x264.seconds),
               check_upper_limit(measurement.seconds / x264.seconds, 0.5, "×"),
               check_upper_limit(measurement.peak_gigabytes, 2, " GB")});
}

void compare_factor_with_smaller_input(SequenceSize sequence, SequenceSize smaller_sequence) {
    const ProcessMeasurement& measurement = measure_factor_once(sequence);
    const double extrapolated_seconds =
        measure_factor_once(smaller_sequence).seconds * sequence.get_pixel_count() / smaller_sequence.get_pixel_count();
    print_row({format_factor_description(sequence), format_duration(measurement.seconds),
               std::format("{} frames of {}, scaled by pixel count: {}", smaller_sequence.frame_count,
                           format_size(smaller_sequence.size), format_duration(extrapolated_seconds)),
               check_upper_limit(measurement.seconds / extrapolated_seconds, 1, "×"),
               check_upper_limit(measurement.peak_gigabytes, 4, " GB")});
}

}  // namespace

BenchmarkList make_factor_benchmarks() {
    return {{"factor-small", [] { compare_factor_with_x264(kPaperTimelapse); }},
            {"factor-hd", [] { compare_factor_with_x264(kFullHdTimelapse); }},
            {"factor-long", [] { compare_factor_with_smaller_input(kLongTimelapse, kPaperTimelapse); }},
            {"factor-stills", [] { compare_factor_with_smaller_input(kStillsTimelapse, kSmallStillsTimelapse); }}};
}

}  // namespace lume::bench
