#include "viewer/show/capture_watcher.h"

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <format>
#include <functional>
#include <ranges>
#include <string>
#include <utility>

#include "engine/media/sequence/input_listing.h"
#include "viewer/jobs/analysis_job.h"
#include "viewer/project/user_data/user_paths.h"
#include "viewer/show/subprocess.h"

namespace lume::show {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxCaptureCount = 20;
constexpr std::chrono::milliseconds kCaptureScanInterval(500);
constexpr double kAnalysisTimeoutSeconds = 3600;
/// Lowers the priority of the analysis, so that the show keeps its frame rate.
constexpr int kAnalysisNiceValue = 5;

bool has_partial_file_extension(const fs::path& file) {
    const std::string extension = get_lower_case_extension(file);
    return extension == ".part" || extension == ".tmp" || extension == ".crdownload";
}

/// Returns a key that changes whenever the capture's files change in number, size or modification time. Returns nullopt
/// if the capture is empty, contains a partial file, or loses a file during the listing.
std::optional<std::string> compute_capture_key(const fs::path& capture_path) try {
    std::vector<fs::path> files{capture_path};
    if (is_directory(capture_path)) files.assign(fs::recursive_directory_iterator(capture_path), {});
    if (files.empty() || std::ranges::any_of(files, has_partial_file_extension)) return std::nullopt;
    std::uintmax_t checksum = 0;
    for (const fs::path& file : files)
        checksum += (is_regular_file(file) ? file_size(file) : 0) + last_write_time(file).time_since_epoch().count();
    return std::format("{} {} {}", capture_path.filename().string(), files.size(), checksum);
} catch (const fs::filesystem_error&) {
    return std::nullopt;
}

std::vector<fs::path> list_captures_newest_first(const fs::path& directory) {
    std::multimap<fs::file_time_type, fs::path, std::greater<>> paths_by_time;
    for (const auto& entry : fs::directory_iterator(directory)) {
        // An entry may be deleted during the listing.
        std::error_code ignored;
        if (!media::is_hidden_filename(entry.path().filename()))
            paths_by_time.emplace(entry.last_write_time(ignored), entry);
    }
    return paths_by_time | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace

CaptureWatcher::CaptureWatcher(fs::path directory, double debounce_seconds, LogCallback log)
    : directory_(std::move(directory)),
      scene_directory_(project::get_state_directory() / "captures" /
                       project::make_hashed_file_name(directory_.string(), "")),
      debounce_seconds_(debounce_seconds),
      log_(std::move(log)),
      thread_([this](const std::stop_token& stop_token) { poll_until_stopped(stop_token); }) {}

std::optional<std::vector<Cue>> CaptureWatcher::take_changes() {
    const std::scoped_lock lock(mutex_);
    if (reported_cues_ == ready_cues_) return std::nullopt;
    return reported_cues_ = ready_cues_;
}

void CaptureWatcher::poll_until_stopped(const std::stop_token& stop_token) {
    std::string last_error_message;
    while (!stop_token.stop_requested()) {
        try {
            scan_directory(stop_token);
        } catch (const std::exception& error) {
            // A persistent error is logged only once.
            if (std::exchange(last_error_message, error.what()) != error.what())
                log_("Cannot watch the directory: " + last_error_message);
        }
        std::this_thread::sleep_for(kCaptureScanInterval);
    }
}

void CaptureWatcher::scan_directory(const std::stop_token& stop_token) {
    std::vector<Cue> cues;
    std::map<fs::path, Stopwatch> current_timers;
    bool has_run_analysis = false;
    for (const fs::path& capture_path : list_captures_newest_first(directory_)) {
        if (cues.size() == kMaxCaptureCount) break;
        const std::optional<std::string> capture_key = compute_capture_key(capture_path);
        if (!capture_key) continue;
        const fs::path scene_path = scene_directory_ / project::make_hashed_file_name(*capture_key, ".lume");
        const Stopwatch& debounce_timer = current_timers[scene_path] = debounce_timers_[scene_path];
        if (failed_scenes_.contains(scene_path)) continue;
        if (!exists(scene_path) && debounce_timer.get_elapsed_seconds() < debounce_seconds_) continue;
        if (get_lower_case_extension(capture_path) == ".lume") {
            cues.push_back({.path = capture_path});
            continue;
        }
        // At most one analysis per scan, so that each cue is published as soon as its scene is ready.
        if (!exists(scene_path) && !has_run_analysis) {
            has_run_analysis = true;
            if (!analyse_capture(capture_path, scene_path, stop_token)) failed_scenes_.insert(scene_path);
        }
        if (exists(scene_path)) cues.push_back({.path = scene_path});
    }
    std::ranges::reverse(cues);
    debounce_timers_ = std::move(current_timers);
    remove_stale_scenes();
    const std::scoped_lock lock(mutex_);
    ready_cues_ = std::move(cues);
}

void CaptureWatcher::remove_stale_scenes() const {
    // The directory does not exist before the first analysis.
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(scene_directory_, ignored)) {
        if (!debounce_timers_.contains(entry)) fs::remove(entry, ignored);
    }
}

bool CaptureWatcher::analyse_capture(const fs::path& capture_path, const fs::path& scene_path,
                                     const std::stop_token& stop_token) const {
    const std::string command_name(jobs::get_command_name(jobs::make_analysis_job({capture_path})));
    Subprocess subprocess({command_name, capture_path, "-o", scene_path});
    setpriority(PRIO_PROCESS, subprocess.get_pid(), kAnalysisNiceValue);
    std::string last_output_line;
    std::optional<int> exit_status;
    const Stopwatch stopwatch;
    while (!exit_status && !stop_token.stop_requested() && stopwatch.get_elapsed_seconds() < kAnalysisTimeoutSeconds)
        exit_status = subprocess.poll_output([&](std::string_view line) { last_output_line = line; });
    const std::string capture_name = capture_path.filename().string();
    log_(exit_status == 0 ? std::format("Added the capture {}", capture_name)
                          : std::format("Skipped the capture {}: {}", capture_name,
                                        exit_status ? last_output_line : "its analysis timed out or was cancelled"));
    return exit_status == 0;
}

}  // namespace lume::show
