#include "engine/core/progress.h"

#include <algorithm>
#include <utility>

#include "engine/core/error.h"

namespace lume {

void Progress::begin_stage(std::string stage, double last_fraction, int step_count) {
    throw_if_cancelled();
    const std::scoped_lock lock(mutex_);
    stage_ = std::move(stage);
    // A stage that ends before the previous stage belongs to a new job.
    if (last_fraction < last_fraction_) {
        last_fraction_ = 0;
        start_time_ = std::chrono::steady_clock::now();
    }
    first_fraction_ = std::exchange(last_fraction_, last_fraction);
    step_count_ = std::max(step_count, 1);
    completed_step_count_ = 0;
}

void Progress::advance(int step_count) {
    throw_if_cancelled();
    completed_step_count_ += step_count;
}

void Progress::add_note(std::string text) {
    const std::scoped_lock lock(mutex_);
    notes_.push_back(std::move(text));
}

void Progress::throw_if_cancelled() const {
    if (cancelled_) throw Cancelled();
}

Progress::Snapshot Progress::get_snapshot() const {
    constexpr double kMinFractionForEstimate = 0.02;
    constexpr double kMinSecondsForEstimate = 0.5;
    const std::scoped_lock lock(mutex_);
    Snapshot snapshot{stage_,
                      first_fraction_ + (last_fraction_ - first_fraction_) *
                                            std::min(1.0, static_cast<double>(completed_step_count_) / step_count_),
                      {}};
    const double elapsed_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time_).count();
    if (snapshot.fraction > kMinFractionForEstimate && elapsed_seconds > kMinSecondsForEstimate)
        snapshot.remaining_seconds = elapsed_seconds * (1 - snapshot.fraction) / snapshot.fraction;
    return snapshot;
}

std::vector<std::string> Progress::take_notes() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notes_, {});
}

}  // namespace lume
