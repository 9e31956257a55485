#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lume::bench {

/// A formatted measurement, and the result of comparing it with its target.
struct LimitCheck {
    std::string text;
    /// Empty if the measurement has no target.
    std::optional<bool> is_within_limit;
};

[[nodiscard]] LimitCheck check_upper_limit(double value, double limit, std::string_view unit);
[[nodiscard]] LimitCheck check_lower_limit(double value, double limit, std::string_view unit);

/// One row of the Markdown table.
struct ResultRow {
    std::string description;
    std::string result;
    std::string baseline;
    LimitCheck speed;
    LimitCheck memory;
};

void print_table_header();
void print_row(const ResultRow& row);

/// A benchmark, which prints one or more rows and does not depend on other benchmarks.
struct Benchmark {
    std::string name;
    std::function<void()> run;
};
using BenchmarkList = std::vector<Benchmark>;

}  // namespace lume::bench
