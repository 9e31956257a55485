#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "engine/core/progress.h"
#include "engine/core/stopwatch.h"
#include "engine/output/output_guard.h"
#include "engine/scene/scene.h"

namespace lume::jobs {

/// Returns the name of `input` with the extension .lume, relative to the working directory.
[[nodiscard]] std::filesystem::path get_default_scene_path(const std::filesystem::path& input);

/// Whether the extension of `file` is that of a video or a common image format.
[[nodiscard]] bool has_media_extension(const std::filesystem::path& file);

/// Selects the first of get_default_scene_path(input) and its numbered variants that is unused, or is a scene of the
/// footage with `fingerprint`.
struct DefaultSceneFile {
    std::filesystem::path input;
    std::uint64_t fingerprint = 0;
};

/// The scene file of an analysis. Construct it before the analysis starts: the constructor throws if the guard refuses
/// the file or the file is not writable.
class SceneOutput {
public:
    explicit SceneOutput(const std::filesystem::path& file, const output::OutputGuard& guard = {});
    explicit SceneOutput(const DefaultSceneFile& default_file);

    /// A default name can change in save(), if another process has created that file during the analysis.
    [[nodiscard]] const std::filesystem::path& get_path() const { return file_->target(); }

    void save(const scene::Scene& scene, Progress& progress);
    [[nodiscard]] std::size_t get_saved_byte_count() const { return saved_byte_count_; }
    /// The saved size and the time since construction, such as "1.23 MB, 2.7 s".
    [[nodiscard]] std::string format_size_and_time() const;

private:
    Stopwatch stopwatch_;
    std::optional<DefaultSceneFile> default_file_;
    std::unique_ptr<PendingFile> file_;
    std::size_t saved_byte_count_ = 0;
};

}  // namespace lume::jobs
