#include "viewer/ui/panels/export_panel.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <utility>

#include "engine/render/placement.h"
#include "viewer/project/user_data/user_paths.h"
#include "viewer/ui/state/viewer_state.h"

namespace lume::ui {
namespace {

struct ExportFormat {
    const char* label;
    /// Appended to the stem of the document's file name.
    const char* name_suffix;
    /// Whether the output is a directory of numbered images.
    bool is_sequence = false;
    bool use_16_bit = false;
};
constexpr std::array<ExportFormat, 4> kExportFormats{{{"H.264 video", ".mp4"},
                                                      {"ProRes video", ".mov"},
                                                      {"PNG stills", "-stills", true},
                                                      {"PNG stills, 16 bits", "-stills", true, true}}};

struct ExportHeight {
    const char* label;
    /// Absent for the scene's native size.
    std::optional<int> pixels;
};
constexpr std::array<ExportHeight, 5> kExportHeights{
    {{"Native size"}, {"720p", 720}, {"1080p", 1080}, {"2160p (4K)", 2160}, {"4320p (8K)", 4320}}};

/// Draws a combo box of the `label` members of `choices`.
void draw_export_combo(const char* id, const auto& choices, std::size_t& selected_index) {
    if (!ImGui::BeginCombo(id, choices[selected_index].label)) return;
    for (std::size_t index = 0; index < choices.size(); ++index) {
        if (ImGui::Selectable(choices[index].label, index == selected_index)) selected_index = index;
    }
    ImGui::EndCombo();
}

}  // namespace

ExportPanel::~ExportPanel() {
    if (progress_) progress_->cancel();
}

void ExportPanel::draw_controls(ViewerState& state) {
    draw_heading("Export");
    if (is_busy()) {
        ImGui::ProgressBar(static_cast<float>(progress_->get_snapshot().fraction));
        if (draw_toggle_button("Cancel", false, begin_grid_cell(0, 1))) progress_->cancel();
        return;
    }
    draw_row_label("Format", "H.264 is the most widely supported; ProRes is for editing.");
    draw_export_combo("##format", kExportFormats, format_index_);
    draw_row_label("Size", "The output height. The scene's aspect ratio is preserved.");
    draw_export_combo("##size", kExportHeights, height_index_);
    draw_row_label("Frame rate", "Frames per second of the video.");
    ImGui::InputDouble("##rate", &timing_.frames_per_second, 0, 0, "%.5g");
    // Unlike std::clamp, this also replaces NaN.
    timing_.frames_per_second =
        std::fmin(std::fmax(timing_.frames_per_second, exporting::kMinFramesPerSecond), exporting::kMaxFramesPerSecond);
    draw_row_label("Seconds", "0 uses the duration of the keyframes, or else one frame per frame of the footage.");
    if (double seconds = timing_.duration_seconds.value_or(0); ImGui::InputDouble("##length", &seconds, 0, 0, "%.5g"))
        timing_.duration_seconds =
            seconds > 0 ? std::optional(std::min(seconds, settings::kMaxAnimationSeconds)) : std::nullopt;
    if (draw_toggle_button("Export", false, begin_grid_cell(0, 1)))
        state.defer_command([this, &state] { start_export(state); });
}

void ExportPanel::start_export(ViewerState& state) {
    const ExportFormat& format = kExportFormats[format_index_];
    const auto path = project::find_unused_path(state.get_dialog_directory() /
                                                (state.get_document().get_path().stem() += format.name_suffix));
    exporting::ExportJob job{.source = state.get_document().make_snapshot(),
                             .output_path = format.is_sequence ? path / "%05d.png" : path,
                             .timing = timing_,
                             .use_16_bit = format.use_16_bit};
    if (const auto height = kExportHeights[height_index_].pixels) {
        const Size native_size =
            state.get_workspace().get_viewport().get_renderer().get_image_size(state.get_settings());
        job.size = scale_size(native_size, static_cast<double>(*height) / native_size.height);
    }
    progress_ = std::make_unique<Progress>();
    result_ = std::async(std::launch::async, exporting::run_export_job, std::move(job), std::ref(*progress_));
}

void ExportPanel::poll_result(ViewerState& state) {
    if (!is_busy()) return;
    for (std::string& note : progress_->take_notes()) state.show_message(std::move(note));
    // get() rethrows the job's error inside the deferred command, whose errors are shown to the user.
    if (result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        state.defer_command([&state, result = result_.share()] { state.show_message(result.get()); });
}

}  // namespace lume::ui
