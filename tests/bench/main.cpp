
#include <print>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/gpu/device.h"
#include "engine/math/statistics.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/timing.h"

namespace lume::bench {
namespace {

/// Runs the benchmarks whose names contain `filter`. Returns false if any of them threw an Error.
bool run_benchmarks(std::string_view filter) {
    BenchmarkList benchmarks;
    for (const auto make_group : {make_factor_benchmarks, make_shape_benchmarks, make_playback_benchmarks,
                                  make_window_benchmarks, make_export_benchmarks, make_scaling_benchmarks})
        std::ranges::move(make_group(), std::back_inserter(benchmarks));
    const std::vector<std::string> names = math::transform_to_vector(benchmarks, &Benchmark::name);
    std::erase_if(benchmarks,
                  [&](const Benchmark& benchmark) { return benchmark.name.find(filter) == std::string::npos; });
    if (benchmarks.empty())
        throw Error("no benchmark name contains \"{}\"; the names are {}", filter, join_text(names, ", "));

    const std::string version = measure_process({kProgramPath, "--version"}).standard_output;
    std::print("`{}` on {} cores of {}, rendering with {}.\n\n", version.substr(0, version.find('\n')),
               get_thread_count(), read_proc_entry("/proc/cpuinfo", "model name"), gpu::Device().name());
    print_table_header();
    bool all_completed = true;
    for (const Benchmark& benchmark : benchmarks) {
        try {
            benchmark.run();
        } catch (const Error& error) {
            print_row({benchmark.name, "**Failed**"});
            std::print(stderr, "{}: {}\n", benchmark.name, error.what());
            all_completed = false;
        }
    }
    return all_completed;
}

}  // namespace
}  // namespace lume::bench

/// Prints a Markdown table of the benchmarks whose names contain the first argument, or of all benchmarks.
int main(int argc, char** argv) {
    try {
        return lume::bench::run_benchmarks(argc > 1 ? argv[1] : "") ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "benchmark: %s\n", error.what());
        return 1;
    }
}
