#pragma once

#include <atomic>
#include <optional>
#include <thread>

#include "engine/settings/setting.h"

namespace lume::ui {

/// Fills the driver's on-disk shader cache from a background thread.
///
/// A software device compiles a pipeline on its first draw, which blocks its only queue for up to a second. A second
/// device therefore draws a tiny scene of each kind with every shader variant, and the window's device hits the cache.
class PipelinePrecompiler {
public:
    /// Starts the thread. If `priority_kind` is set, the pipelines for that kind of scene are compiled first.
    explicit PipelinePrecompiler(std::optional<settings::SceneKinds> priority_kind);

    [[nodiscard]] bool is_done() const { return is_done_; }

private:
    std::atomic<bool> is_done_ = false;
    std::jthread thread_;
};

}  // namespace lume::ui
