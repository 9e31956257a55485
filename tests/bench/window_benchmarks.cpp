#include <algorithm>
#include <format>
#include <glm/common.hpp>
#include <thread>

#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/timing.h"
#include "tests/fixtures/viewer_window.h"

namespace lume::bench {
namespace {

using namespace std::chrono_literals;

constexpr Size kDefaultWindowSize{1280, 720};

/// Runs `chronolume view` covering a virtual display, and detects its frames by polling one row of the display.
class MonitoredWindow {
public:
    MonitoredWindow(Size size, const std::filesystem::path& input, std::optional<std::string_view> style = {})
        : size_(size), display_(size) {
        Command command{"view", input, "--size", format_size(size)};
        if (style) command.insert(command.end(), {"--set", std::format("style.name={}", *style)});
        startup_seconds_ = measure_seconds([&] {
            viewer_.emplace(command, display_.get_shell_prelude());
            if (!test::wait_until([&] { return is_image_visible(); }))
                throw Error("{}: timeout waiting for the first image", input.string());
        });
        display_.run_xdotool("search --sync --onlyvisible --name Chronolume windowfocus --sync");
    }

    [[nodiscard]] Size size() const { return size_; }
    /// The time from process start until the image was visible.
    [[nodiscard]] double get_startup_seconds() const { return startup_seconds_; }

    /// Returns the table cell for the viewer's peak resident memory up to this call.
    [[nodiscard]] LimitCheck report_peak_memory() const {
        const std::string kilobytes = read_proc_entry(std::format("/proc/{}/status", viewer_->get_pid()), "VmHWM");
        return ProcessMeasurement{.peak_gigabytes = std::stod(kilobytes) * 1024 / 1e9}.report_peak_memory();
    }

    void press_keys(const std::string& keys) const { display_.run_xdotool("key " + keys); }

    /// Returns the number of distinct frames displayed per second while the mouse drags from `start` to `end` at 125
    /// events per second. Counting begins shortly after the drag does.
    [[nodiscard]] double measure_drag_frame_rate(glm::vec2 start, glm::vec2 end) const {
        constexpr int kMouseEventCount = 300;
        Command xdotool_arguments;
        for (int i = 0; i <= kMouseEventCount; ++i) {
            const glm::ivec2 position(glm::mix(start, end, static_cast<float>(i) / kMouseEventCount));
            xdotool_arguments.insert(xdotool_arguments.end(), {"mousemove", std::to_string(position.x),
                                                               std::to_string(position.y), "sleep", "0.008"});
            if (i == 0) xdotool_arguments.insert(xdotool_arguments.end(), {"sleep", "0.1", "mousedown", "1"});
        }
        const test::TestProcess mouse_process("xdotool", xdotool_arguments, display_.get_shell_prelude());
        std::this_thread::sleep_for(400ms);
        int frame_count = 0;
        const double seconds = measure_seconds([&] {
            for (Image<Rgb8> current_row = capture_monitored_row(); mouse_process.is_running();
                 std::this_thread::sleep_for(4ms)) {
                const Image<Rgb8> previous_row = std::exchange(current_row, capture_monitored_row());
                if (current_row != previous_row) ++frame_count;
            }
        });
        display_.run_xdotool("mouseup 1");
        return frame_count / seconds;
    }

private:
    /// Returns the display's middle row, with the right third, which holds the panels, set to black.
    [[nodiscard]] Image<Rgb8> capture_monitored_row() const {
        Image<Rgb8> row = display_.capture_rows(size_.height / 2, 1);
        std::ranges::fill(row.pixels().subspan(size_.width * 2 / 3), Rgb8(0));
        return row;
    }

    /// The synthetic images are bright, whereas an empty window is dark grey.
    [[nodiscard]] bool is_image_visible() {
        if (!viewer_->is_running()) throw Error("the viewer exited: {}", viewer_->wait_for_exit().standard_error);
        const auto is_bright = [](Rgb8 pixel) { return std::max({pixel.r, pixel.g, pixel.b}) > 70; };
        return std::ranges::count_if(capture_monitored_row().pixels(), is_bright) > size_.width / 3;
    }

    Size size_;
    test::VirtualDisplay display_;
    std::optional<test::TestProcess> viewer_;
    double startup_seconds_ = 0;
};

void benchmark_first_image(SequenceSize sequence) {
    // The viewer saves its scene next to the input, so the input is a temporary directory of symbolic links.
    const test::ScratchDirectory scratch;
    create_directory(scratch / "day");
    for (const auto& file : std::filesystem::directory_iterator(ensure_timelapse_directory(sequence)))
        create_symlink(file, scratch / "day" / file.path().filename());
    const MonitoredWindow window(kDefaultWindowSize, scratch / "day");
    const double seconds = window.get_startup_seconds();
    print_row({std::format("First image from {} frames of {}", sequence.frame_count, format_size(sequence.size)),
               format_duration(seconds), "", check_upper_limit(seconds, 3, " s"), window.report_peak_memory()});
}

void benchmark_drag(const MonitoredWindow& window, std::string_view description, glm::vec2 start, glm::vec2 end) {
    const double frames_per_second = window.measure_drag_frame_rate(start, end);
    print_row({std::format("Dragging {}, in a {} window", description, format_size(window.size())),
               format_duration(1 / frames_per_second), "", check_lower_limit(frames_per_second, 30, " frames/s"),
               window.report_peak_memory()});
}

void benchmark_timelapse_drags(Size size, std::string_view style) {
    const MonitoredWindow window(size, ensure_timelapse_scene(kFullHdTimelapse), style);
    // Gives the viewer idle time, in which it precompiles its pipelines.
    std::this_thread::sleep_for(2s);
    const glm::vec2 window_extent(size.width, size.height);
    const std::string scene_description = std::format("the full-HD scene as `{}`", style);
    const float timeline_y = window_extent.y - 25;
    benchmark_drag(window, "time in " + scene_description, {window_extent.x * 0.1F, timeline_y},
                   {window_extent.x * 0.6F, timeline_y});
    window.press_keys("s");
    benchmark_drag(window, "the sun in " + scene_description, window_extent * glm::vec2(0.2F, 0.3F),
                   window_extent * glm::vec2(0.5F, 0.4F));
}

void benchmark_shape_drag(Size size) {
    const MonitoredWindow window(size, ensure_shape_scene(kFullHdStereo));
    window.press_keys("Up Up");
    std::this_thread::sleep_for(2s);
    const glm::vec2 drag_start = glm::vec2(size.width, size.height) * 0.4F;
    benchmark_drag(window, "5 magnified layers of 1920x1080", drag_start, drag_start + glm::vec2(300, 0));
}

}  // namespace

BenchmarkList make_window_benchmarks() {
    return {{"first-small", [] { benchmark_first_image(kPaperTimelapse); }},
            {"first-hd", [] { benchmark_first_image(kFullHdTimelapse); }},
            {"first-stills", [] { benchmark_first_image(kStillsTimelapse); }},
            {"drag-720", [] { benchmark_timelapse_drags(kDefaultWindowSize, "photo"); }},
            {"drag-1080", [] { benchmark_timelapse_drags({1920, 1080}, "watercolour"); }},
            {"drag-2160", [] { benchmark_timelapse_drags({3840, 2160}, "photo"); }},
            {"drag-shape", [] { benchmark_shape_drag({1920, 1080}); }}};
}

}  // namespace lume::bench
