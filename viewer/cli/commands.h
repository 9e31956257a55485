#pragma once

namespace CLI {
class App;
}

namespace lume::cli {

// Each function adds one subcommand. Its callback owns the parsed arguments, runs the command, and throws Error on
// invalid input.
void add_demo_command(CLI::App& app);
void add_factor_command(CLI::App& app);
void add_shape_command(CLI::App& app);
void add_list_command(CLI::App& app);
void add_info_command(CLI::App& app);
void add_export_command(CLI::App& app);
void add_view_command(CLI::App& app);
void add_render_command(CLI::App& app);
void add_check_command(CLI::App& app);
void add_bench_command(CLI::App& app);

}  // namespace lume::cli
