#include "tests/bench/result_table.h"

#include <cstdio>
#include <format>
#include <print>

namespace lume::bench {
namespace {

std::string format_cell(const LimitCheck& check) {
    return check.is_within_limit.value_or(true) ? check.text : std::format("**{}, missed**", check.text);
}

}  // namespace

LimitCheck check_upper_limit(double value, double limit, std::string_view unit) {
    return {std::format("{:.2f}{} (at most {})", value, unit, limit), value <= limit};
}

LimitCheck check_lower_limit(double value, double limit, std::string_view unit) {
    return {std::format("{:.{}f}{} (at least {})", value, limit < 10 ? 2 : 0, unit, limit), value >= limit};
}

void print_table_header() {
    std::print("| Benchmark | Chronolume | Baseline | Result (target) | Peak memory |\n|---|---|---|---|---|\n");
}

void print_row(const ResultRow& row) {
    std::print("| {} | {} | {} | {} | {} |\n", row.description, row.result, row.baseline, format_cell(row.speed),
               format_cell(row.memory));
    std::fflush(stdout);
}

}  // namespace lume::bench
