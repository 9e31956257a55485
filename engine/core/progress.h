#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lume {

/// Progress, notes and cancellation state, shared by a long-running job and its observer. All members are thread-safe.
class Progress {
public:
    struct Snapshot {
        std::string stage;
        /// Completed fraction of the job, 0 to 1.
        double fraction = 0;
        /// Linear extrapolation from the elapsed time. Empty at the start of the job.
        std::optional<double> remaining_seconds;
    };

    /// Starts a stage of `step_count` steps, at whose end `last_fraction` (0 to 1) of the job is complete. Throws
    /// Cancelled after cancel().
    void begin_stage(std::string stage, double last_fraction, int step_count = 1);
    /// Marks `step_count` steps of the stage as complete. Throws Cancelled after cancel().
    void advance(int step_count = 1);
    /// Queues a message for the user, such as the name of a skipped file.
    void add_note(std::string text);

    /// Requests cancellation. Async-signal-safe.
    void cancel() { cancelled_ = true; }
    void throw_if_cancelled() const;

    [[nodiscard]] Snapshot get_snapshot() const;
    /// Returns the queued notes and clears the queue.
    [[nodiscard]] std::vector<std::string> take_notes();

private:
    mutable std::mutex mutex_;
    std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
    std::string stage_;
    /// The interval of the job that the current stage covers.
    double first_fraction_ = 0;
    double last_fraction_ = 0;
    int step_count_ = 1;
    std::vector<std::string> notes_;
    std::atomic<int> completed_step_count_ = 0;
    std::atomic<bool> cancelled_ = false;
};

/// An interval of a job's progress, so that a stage reports its own 0 to 1 without knowing its position in the job.
class ProgressRange {
public:
    /// The whole job.
    ProgressRange(Progress& progress) : progress_(&progress) {}

    /// The part from `first_fraction` to `last_fraction` (0 to 1) of this range.
    [[nodiscard]] ProgressRange slice(double first_fraction, double last_fraction) const {
        ProgressRange part = *this;
        part.first_ = first_ + (last_ - first_) * first_fraction;
        part.last_ = first_ + (last_ - first_) * last_fraction;
        return part;
    }

    /// Starts a stage of `step_count` steps that runs to the end of this range. Throws Cancelled.
    void begin_stage(std::string stage, int step_count = 1) const {
        progress_->begin_stage(std::move(stage), last_, step_count);
    }
    /// Throws Cancelled.
    void advance(int step_count = 1) const { progress_->advance(step_count); }
    /// The whole job's state, for notes and cancellation.
    [[nodiscard]] Progress& get_job_progress() const { return *progress_; }

private:
    Progress* progress_;
    double first_ = 0;
    double last_ = 1;
};

}  // namespace lume
