#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "viewer/project/project.h"

namespace lume::project {

/// The file that a document was opened from or last saved to.
struct DocumentSource {
    /// A project or a plain scene.
    std::filesystem::path path;
    /// Of a project: hash_project_file() at that time.
    std::uint64_t content_hash = 0;
};

/// The autosave of one open document.
///
/// Autosave files are immutable: each write creates a file with a unique name, and then removes the file that it
/// supersedes. Two windows therefore need no lock, and neither can overwrite the other's work.
class Autosave {
public:
    /// Returns the newest unsaved work on `source`, with its times converted to `origin`; the next write_state() or
    /// remove_file() supersedes it. `saved` is the content of `source`. Other unsaved versions, and work on an earlier
    /// version of a project, become projects beside `source`. Each of these events and each failure is appended to
    /// `messages`.
    [[nodiscard]] std::optional<render::RenderState> recover_state(const DocumentSource& source, const Project& saved,
                                                                   const scene::SceneOrigin& origin,
                                                                   std::vector<std::string>& messages);

    /// If this throws, the previous autosave is intact and is_stale() is true.
    void write_state(const DocumentSource& source, const Project& project);
    void remove_file();

    /// Whether the last write_state() failed, or another window has since recovered and superseded its file.
    [[nodiscard]] bool is_stale() const;

private:
    std::filesystem::path path_;
    bool has_written_ = false;
    bool has_failed_ = false;
};

}  // namespace lume::project
