#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <vector>

#include "engine/core/stopwatch.h"
#include "viewer/show/show.h"

namespace lume::show {

/// Polls a directory, which it never writes to, and turns its newest captures into cues. Each capture is analysed in a
/// subprocess. The scenes are cached under get_state_directory(), so a restart does not repeat the analysis.
class CaptureWatcher {
public:
    /// A capture counts as complete once it has not changed for `debounce_seconds`.
    CaptureWatcher(std::filesystem::path directory, double debounce_seconds, LogCallback log);

    /// Returns the cues of all ready captures, oldest first, or nullopt if they are the same as at the last call.
    [[nodiscard]] std::optional<std::vector<Cue>> take_changes();

private:
    void poll_until_stopped(const std::stop_token& stop_token);
    void scan_directory(const std::stop_token& stop_token);
    /// Deletes the cached scenes whose captures the last scan did not find.
    void remove_stale_scenes() const;
    /// Returns whether the subprocess succeeded, and logs the outcome.
    [[nodiscard]] bool analyse_capture(const std::filesystem::path& capture_path,
                                       const std::filesystem::path& scene_path,
                                       const std::stop_token& stop_token) const;

    std::filesystem::path directory_;
    std::filesystem::path scene_directory_;
    double debounce_seconds_;
    LogCallback log_;
    /// Keyed by scene path, which changes whenever the capture does.
    std::map<std::filesystem::path, Stopwatch> debounce_timers_;
    std::set<std::filesystem::path> failed_scenes_;
    /// Guards `ready_cues_` and `reported_cues_`.
    std::mutex mutex_;
    std::vector<Cue> ready_cues_;
    std::vector<Cue> reported_cues_;
    std::jthread thread_;
};

}  // namespace lume::show
