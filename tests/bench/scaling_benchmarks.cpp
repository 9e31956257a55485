#include <hwy/targets.h>
#include <sched.h>

#include <algorithm>
#include <format>

#include "analysis/shapetime/shape_job.h"
#include "analysis/timelapse/factor.h"
#include "engine/core/parallel.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/timing.h"
#include "tests/support/scratch_directory.h"

namespace lume::bench {
namespace {

/// Small enough to time the scalar instruction set.
constexpr SequenceSize kShortTimelapse{{480, 270}, 120};

void compare_core_counts(const std::string& description, Command command) {
    const double all_core_seconds = measure_median_process(command).seconds;
    command.insert(command.begin(), {"taskset", "--cpu-list", std::to_string(sched_getcpu())});
    const double single_core_seconds = measure_median_process(command).seconds;
    print_row({std::format("{} on {} cores", description, get_thread_count()),
               format_duration(all_core_seconds),
               "One core: " + format_duration(single_core_seconds),
               {std::format("{:.2f}× as fast", single_core_seconds / all_core_seconds)}});
}

void benchmark_core_scaling() {
    const test::ScratchDirectory scratch;
    compare_core_counts("`factor`, 850 frames of 648x330,", make_factor_command(kPaperTimelapse, scratch / "day.lume"));
    compare_core_counts("`shape`, 5 pairs of 800x600,", make_shape_command(kPaperStereo, scratch / "pairs.lume"));
    compare_core_counts("`render`, 200 frames of 648x330 to H.264,",
                        {kProgramPath, "render", ensure_timelapse_scene(kPaperTimelapse), "--frames", "0:199", "-o",
                         scratch / "export.mp4"});
}

/// Times `run_analysis` with each Highway target. It calls the library, because the executable always selects the best
/// target. `run_analysis` returns a summary of its result, which should be nearly independent of the target.
void compare_instruction_sets(std::string_view description, const std::function<std::string()>& run_analysis) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        std::string summary;
        const double seconds = measure_median_seconds([&] { summary = run_analysis(); });
        print_row(
            {std::format("{}, with {}", description, hwy::TargetName(target)), format_duration(seconds), summary});
    }
    hwy::SetSupportedTargetsForTest(0);
}

void benchmark_factor_instruction_sets() {
    const std::array directory{ensure_timelapse_directory(kShortTimelapse)};
    compare_instruction_sets("Factoring 120 frames of 480x270", [&] {
        media::FrameSource source(directory, {});
        Progress progress;
        return std::format("Relative RMS error: {:.2f}%",
                           100 * timelapse::factor_footage(source, {}, progress).fit_summary.relative_rms_error);
    });
}

void benchmark_shape_instruction_sets() {
    const std::filesystem::path directory = ensure_stereo_directory(kPaperStereo);
    std::optional<std::array<scene::LayerAssignment, 2>> reference_assignments;
    compare_instruction_sets("Composing 5 pairs of 800x600", [&] {
        Progress progress;
        const scene::ShapeScene scene = shapetime::run_shape_job(
            {.inputs = {.left = {directory / "left"}, .right = {directory / "right"}}}, progress);
        if (!reference_assignments) reference_assignments = scene.views[0].assignments;
        return scene.views[0].assignments == *reference_assignments ? "Identical layer assignments"
                                                                    : "**Different layer assignments**";
    });
}

}  // namespace

BenchmarkList make_scaling_benchmarks() {
    return {{"cores", benchmark_core_scaling},
            {"vectors-factor", benchmark_factor_instruction_sets},
            {"vectors-shape", benchmark_shape_instruction_sets}};
}

}  // namespace lume::bench
