#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/project/project.h"

namespace lume::show {

/// Receives one log line. It may be called from any thread.
using LogCallback = std::function<void(std::string_view)>;

/// One entry of a show's playlist.
struct Cue {
    /// A scene or a project.
    std::filesystem::path path;
    /// Empty for no look.
    std::string look_name;
    /// KEY=VALUE, applied after the look.
    std::vector<std::string> assignments;
    std::string caption;
    /// Time until a kiosk advances to the next cue, unless the project's animation is longer.
    double duration_seconds = 20;
    /// Duration of the crossfade into this cue.
    double fade_seconds = 1;
    bool autoplay = true;

    friend bool operator==(const Cue&, const Cue&) = default;
};

/// What a kiosk's visitors may change: the cue, the time, the sun direction, or the shape-time layer order.
enum class VisitorControl { kScenes, kTime, kSun, kOrder };

/// The content of a show file.
struct Show {
    std::vector<Cue> cues;
    std::vector<VisitorControl> visitor_controls{VisitorControl::kScenes, VisitorControl::kTime, VisitorControl::kSun,
                                                 VisitorControl::kOrder};
    /// Time without input after which a kiosk resets the cue and resumes its playlist.
    double idle_timeout_seconds = 60;
    /// Captures that appear here are analysed and appended as cues.
    std::optional<std::filesystem::path> watched_directory;
    /// How long a capture must be unmodified before it counts as complete.
    double debounce_seconds = 10;
    /// The UDP port for Open Sound Control, which is disabled without one.
    std::optional<int> osc_port;
    std::string osc_address = "127.0.0.1";
};

/// `paths` is either one show file, or scenes and projects that become one cue each. No scene is loaded.
[[nodiscard]] Show read_show(std::span<const std::filesystem::path> paths);

/// Returns the render state of `loaded` with the cue's look and assignments applied. Throws if either is invalid.
[[nodiscard]] render::RenderState make_cue_state(const project::LoadedProject& loaded, const Cue& cue);

}  // namespace lume::show
