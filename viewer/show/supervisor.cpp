#include "viewer/show/supervisor.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <expected>
#include <format>
#include <thread>

#include "engine/core/text.h"
#include "viewer/project/user_data/user_paths.h"
#include "viewer/show/subprocess.h"

namespace lume::show {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view kHeartbeatPrefix = "heartbeat ";
/// Added to the first timeout, since creating the device and compiling pipelines take longer than any frame.
constexpr std::chrono::seconds kStartupAllowance{60};
constexpr std::chrono::seconds kMinRestartDelay{1};
constexpr std::chrono::seconds kMaxRestartDelay{60};
/// A run longer than this resets the backoff.
constexpr std::chrono::minutes kStableRunDuration{5};
constexpr std::size_t kMaxLogFileSize = 1 << 20;
constexpr std::size_t kRotatedLogFileCount = 4;

/// The cue index, if `line` was written by send_heartbeat().
std::optional<int> parse_heartbeat(std::string_view line) {
    if (!line.starts_with(kHeartbeatPrefix)) return std::nullopt;
    return try_parse_number<int>(line.substr(kHeartbeatPrefix.size()));
}

/// Runs one viewer process from `cue_index`, and updates that from its heartbeats. Unless the viewer exits with status
/// 0, returns a description of the failure.
std::expected<void, std::string> run_viewer_process(std::vector<std::string> arguments,
                                                    std::chrono::duration<double> heartbeat_timeout, int& cue_index,
                                                    const LogCallback& log) {
    // arguments[0] is the subcommand.
    arguments.insert(arguments.begin() + 1, {"--supervised", std::to_string(cue_index)});
    Subprocess viewer(std::move(arguments));
    log(std::format("Started the viewer as process {}", viewer.get_pid()));
    auto deadline = Clock::now() + heartbeat_timeout + kStartupAllowance;
    const LogCallback handle_line = [&](std::string_view line) {
        const std::optional<int> reported_cue_index = parse_heartbeat(line);
        if (!reported_cue_index) return log(line);
        cue_index = *reported_cue_index;
        deadline = Clock::now() + heartbeat_timeout;
    };
    while (Clock::now() < deadline) {
        const std::optional<int> exit_status = viewer.poll_output(handle_line);
        if (exit_status == 0) return {};
        if (exit_status) return std::unexpected(std::format("ended with status {}", *exit_status));
    }
    return std::unexpected("stopped drawing");
}

/// If kiosk.log cannot be opened, reports that to `echo` and returns a logger with no sink.
spdlog::logger make_file_logger(const LogCallback& echo) {
    spdlog::logger logger("kiosk");
    try {
        logger.sinks().push_back(std::make_shared<spdlog::sinks::rotating_file_sink_st>(
            project::get_state_directory() / "kiosk.log", kMaxLogFileSize, kRotatedLogFileCount));
    } catch (const std::exception& error) {
        echo(std::format("Running without a log file: {}", error.what()));
    }
    logger.set_pattern("%Y-%m-%d %H:%M:%S %v");
    logger.flush_on(spdlog::level::info);
    return logger;
}

}  // namespace

void run_supervisor(const std::vector<std::string>& arguments, double heartbeat_timeout_seconds,
                    const LogCallback& echo) {
    spdlog::logger file_logger = make_file_logger(echo);
    const LogCallback log = [&](std::string_view line) {
        file_logger.info(line);
        echo(line);
    };
    const std::chrono::duration<double> heartbeat_timeout(heartbeat_timeout_seconds);
    std::chrono::seconds restart_delay = kMinRestartDelay;
    for (int cue_index = 0;; ++cue_index) {
        const Clock::time_point start_time = Clock::now();
        const auto result = run_viewer_process(arguments, heartbeat_timeout, cue_index, log);
        if (result) return;
        if (Clock::now() - start_time > kStableRunDuration) restart_delay = kMinRestartDelay;
        log(std::format("The viewer {}; starting it again in {} s", result.error(), restart_delay.count()));
        std::this_thread::sleep_for(restart_delay);
        restart_delay = std::min(restart_delay * 2, kMaxRestartDelay);
    }
}

void send_heartbeat(int cue_index) {
    std::fputs(std::format("{}{}\n", kHeartbeatPrefix, cue_index).c_str(), stderr);
}

}  // namespace lume::show
