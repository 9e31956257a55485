#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace lume::ui {

/// In kSave mode, the user must confirm a path that already exists.
enum class FilePickerMode { kOpen, kSave };

/// A modal dialog in which the user types a path or selects one from a directory listing.
class FilePicker {
public:
    using SelectionCallback = std::function<void(const std::filesystem::path&)>;

    /// Opens the dialog. `button_label` is its heading and the label of its accept button.
    void open_dialog(std::string button_label, const std::filesystem::path& initial_path, FilePickerMode mode,
                     SelectionCallback on_selected);
    [[nodiscard]] bool is_open() const { return on_selected_ != nullptr; }
    void close_dialog() { on_selected_ = nullptr; }

    /// Draws the dialog. In the frame in which a path is accepted, returns the callback bound to that path; otherwise
    /// returns an empty function.
    [[nodiscard]] std::function<void()> draw_dialog();

private:
    void list_directory();

    std::string button_label_;
    std::string path_;
    FilePickerMode mode_ = FilePickerMode::kOpen;
    bool is_confirming_overwrite_ = false;
    SelectionCallback on_selected_;
    std::filesystem::path listed_directory_;
    /// The entries of `listed_directory_`. Directory names end in a slash.
    std::vector<std::string> entry_names_;
};

}  // namespace lume::ui
