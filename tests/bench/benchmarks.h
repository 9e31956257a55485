#pragma once

#include "tests/bench/result_table.h"

namespace lume::bench {

/// Compares `factor` with x264, and checks how its time and memory scale with frame count and resolution.
[[nodiscard]] BenchmarkList make_factor_benchmarks();
/// Compares `shape` with OpenCV's semi-global block matching (SGBM).
[[nodiscard]] BenchmarkList make_shape_benchmarks();
/// Measures the load, playback and seek times that `chronolume bench` reports.
[[nodiscard]] BenchmarkList make_playback_benchmarks();
/// Measures the viewer's start-up time and interactive frame rate by polling its display.
[[nodiscard]] BenchmarkList make_window_benchmarks();
/// Compares video export with rendering alone and with encoding alone.
[[nodiscard]] BenchmarkList make_export_benchmarks();
/// Compares one core with all cores, and the SIMD instruction sets with each other.
[[nodiscard]] BenchmarkList make_scaling_benchmarks();

}  // namespace lume::bench
