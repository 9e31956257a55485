#include <gmock/gmock.h>

#include <csignal>
#include <format>
#include <fstream>
#include <thread>

#include "analysis/synthetic/timelapse.h"
#include "engine/media/image/image_io.h"
#include "engine/media/sequence/frame_source.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "tests/fixtures/viewer_window.h"
#include "tests/viewer/ui/file_drop.h"
#include "viewer/project/user_data/looks.h"

namespace lume::test {
namespace {

namespace fs = std::filesystem;

// Window coordinates in pixels. The image spans x from 0 to 640 and y from 80 to 464.
constexpr glm::ivec2 kWallPosition{80, 400};
constexpr glm::ivec2 kDomeCentre{800, 164};
constexpr int kTimelineY = 610;

bool is_red(Rgb8 pixel) {
    return pixel.r > 2 * pixel.g && pixel.r > 60;
}

class Viewer : public testing::Test {
protected:
    Viewer() { scene::save_scene(BallScene{.size = {320, 192}, .square_size_pixels = 16}.build_scene(), scene_path); }

    /// Presses Ctrl+S repeatedly until the saved render state satisfies `condition`. Returns false on timeout.
    bool wait_for_saved_state(ViewerWindow& window, const std::function<bool(const render::RenderState&)>& condition) {
        return window.wait_for_screen([&](const auto&) {
            window.press_keys("ctrl+s");
            return fs::exists(project_path) && condition(project::read_project(project_path).render_state);
        });
    }

    ScratchDirectory directory;

    const std::string scene_path = directory / "ball.lume";
    const std::string project_path = directory / "ball.json";
};

TEST_F(Viewer, MatchesOffscreenRenderAfterShortcutsAndResize) {
    TestGpu gpu;
    const scene::Scene scene = scene::load_scene(scene_path);
    ViewerWindow window({scene_path});
    const auto wait_for_render = [&](const settings::Settings& settings, Size size) {
        const Image<Rgb8> expected = gpu.render_image(scene, {settings}, size);
        return window.wait_for_screen([&](const Image<Rgb8>& screen) {
            Image<Rgb8> top_left(size);
            for (int y = 0; y < size.height; ++y)
                std::copy_n(screen.row(y).begin(), size.width, top_left.row(y).begin());
            return top_left == expected;
        });
    };
    window.press_keys("Tab End");
    EXPECT_TRUE(wait_for_render({.time = {.frame = 24}}, VirtualDisplay::kSize));
    window.press_keys("Home Right Right Right Left Up");
    EXPECT_TRUE(wait_for_render({.time = {.frame = 2}, .view = {.zoom = 1.25F}}, VirtualDisplay::kSize));
    window.get_display()->run_xdotool(
        "getwindowfocus windowunmap --sync windowmap --sync windowsize --sync 301 200 windowfocus --sync");
    window.press_keys("z");
    EXPECT_TRUE(wait_for_render({.time = {.frame = 2}}, {301, 200}));
    window.press_keys("7");
    settings::Settings ink = project::find_look("Ink").settings;
    ink.time.frame = 2;
    EXPECT_TRUE(wait_for_render(ink, {301, 200}));
    window.press_keys("p");
    ASSERT_TRUE(wait_until([&] { return exists(directory / "ball-still.png"); }));
    EXPECT_EQ(media::read_image(directory / "ball-still.png"), gpu.render_image(scene, {ink}));
    const ProcessResult result = window.quit();
    EXPECT_EQ(result.exit_status, 0) << result.standard_error;
}

TEST_F(Viewer, ScrubsPlaysAndUsesNoCpuWhenIdle) {
    ViewerWindow window({scene_path, "--set", "time.loop=once", "--set", "time.speed=32"});
    window.drag({{100, kTimelineY}, {167, kTimelineY}});
    EXPECT_TRUE(wait_for_saved_state(
        window, [](const render::RenderState& state) { return std::abs(state.settings.time.frame - 6) < 0.1; }));
    window.press_keys("space");
    EXPECT_TRUE(
        wait_for_saved_state(window, [](const render::RenderState& state) { return state.settings.time.frame == 24; }));
    window.press_keys("j");
    EXPECT_TRUE(
        wait_for_saved_state(window, [](const render::RenderState& state) { return state.settings.time.frame == 0; }));

    const auto read_cpu_ticks = [&] {
        std::ifstream stat_file(std::format("/proc/{}/stat", window.get_process().get_pid()));
        std::vector<std::string> fields(15);
        for (std::string& field : fields) stat_file >> field;
        return std::stol(fields[13]) + std::stol(fields[14]);
    };
    EXPECT_TRUE(window.wait_for_screen([&](const auto&) {
        const long before = read_cpu_ticks();
        std::this_thread::sleep_for(std::chrono::seconds(1));
        return read_cpu_ticks() == before;
    }));
}

TEST_F(Viewer, DragsTheSunOnTheDomeAndInTheViewport) {
    ViewerWindow window({scene_path});
    window.drag({kDomeCentre, kDomeCentre + glm::ivec2(28, -28)});
    ASSERT_TRUE(wait_for_saved_state(
        window, [](const render::RenderState& state) { return state.settings.timelapse.sun_free; }));
    EXPECT_NEAR(project::read_project(project_path).render_state.settings.timelapse.sun_azimuth, 45, 5);
    EXPECT_NEAR(project::read_project(project_path).render_state.settings.timelapse.sun_elevation, 45, 5);
    // A click on the recorded sun path, in the south-east, disables the free sun and sets the time.
    window.click(kDomeCentre.x + 35, kDomeCentre.y + 33);
    EXPECT_TRUE(wait_for_saved_state(window, [](const render::RenderState& state) {
        return !state.settings.timelapse.sun_free && state.settings.time.frame < 8;
    }));
    window.press_keys("s");
    window.drag({{320, 200}, {40, 300}});
    EXPECT_TRUE(wait_for_saved_state(window, [](const render::RenderState& state) {
        return state.settings.timelapse.sun_free && state.settings.timelapse.sun_azimuth > 270;
    }));
}

TEST_F(Viewer, UndoesRedoesWipesAndSavesPaint) {
    ViewerWindow window({scene_path});
    const auto wait_for_paint = [&](bool expected) {
        return window.wait_for_screen(
            [&](const Image<Rgb8>& screen) { return is_red(screen(kWallPosition.x, kWallPosition.y)) == expected; });
    };
    window.press_keys("b");
    window.drag({kWallPosition - glm::ivec2(40, 0), kWallPosition + glm::ivec2(60, 0)});
    EXPECT_TRUE(wait_for_paint(true));
    for (const char* keys : {"ctrl+z", "ctrl+shift+z", "w", "w"}) {
        const bool before = is_red(window.capture_screen()(kWallPosition.x, kWallPosition.y));
        window.press_keys(keys);
        EXPECT_TRUE(wait_for_paint(!before)) << keys;
    }
    window.press_keys("e bracketright bracketright");
    window.drag({kWallPosition - glm::ivec2(40, 0), kWallPosition + glm::ivec2(60, 0)});
    EXPECT_TRUE(wait_for_paint(false));
    EXPECT_TRUE(wait_for_saved_state(window, [](const render::RenderState& state) {
        return state.edits.size() == 2 && state.edits[1]->tool == render::EditTool::kEraser;
    }));
    EXPECT_EQ(window.quit().exit_status, 0);
}

TEST_F(Viewer, RecordsEveryVertexOfAFastStrokeAndOfAnArea) {
    ViewerWindow window({scene_path});
    window.press_keys("b");
    // While suspended, the viewer queues the whole stroke and receives it in one frame, as on a slow device.
    kill(window.get_process().get_pid(), SIGSTOP);
    window.drag({{40, 250}, {80, 400}, {120, 250}, {160, 400}, {200, 250}});
    kill(window.get_process().get_pid(), SIGCONT);
    EXPECT_TRUE(wait_for_saved_state(window, [](const render::RenderState& state) {
        return state.edits.size() == 1 && state.edits[0]->points.size() == 5;
    }));
    window.press_keys("a");
    for (const glm::ivec2 vertex : {glm::ivec2(500, 300), {620, 300}, {560, 440}, {502, 301}, {300, 200}})
        window.click(vertex.x, vertex.y);
    EXPECT_TRUE(window.wait_for_screen([](const Image<Rgb8>& screen) { return is_red(screen(560, 340)); }));
    EXPECT_TRUE(wait_for_saved_state(window, [](const render::RenderState& state) {
        return state.edits.size() == 3 && state.edits[1]->points.size() == 3;
    }));
}

TEST_F(Viewer, OpensDroppedFilesAndReportsInvalidOnes) {
    const fs::path non_ascii_path = directory / "bäll 100%.lume";
    fs::rename(scene_path, non_ascii_path);
    write_file(directory / "broken.lume", std::string_view("not a scene"));
    ViewerWindow window({});
    drop_file(window.get_display()->get_name(), directory / "broken.lume");
    EXPECT_TRUE(window.wait_for_screen([](const Image<Rgb8>& screen) {
        return std::ranges::any_of(screen.row(34), [](Rgb8 pixel) { return pixel.r > 200 && pixel.g < 150; });
    }));
    drop_file(window.get_display()->get_name(), non_ascii_path);
    EXPECT_TRUE(window.wait_for_screen([](const Image<Rgb8>& screen) { return screen(5, 130).b > 150; }));
    EXPECT_EQ(window.quit().exit_status, 0);
}

TEST_F(Viewer, EntersAndLeavesFullScreen) {
    constexpr Size kScreen{1200, 720};
    ViewerWindow window({scene_path}, std::make_shared<VirtualDisplay>(kScreen));
    // Full-screen mode needs a window manager.
    const TestProcess window_manager("evilwm", {"-fn", "fixed", "-fg", "#ff00ff", "-bg", "#ff00ff"},
                                     window.get_display()->get_shell_prelude());
    const auto has_border = [](const Image<Rgb8>& screen) {
        return std::ranges::count(screen.row(300), Rgb8(255, 0, 255)) > 0;
    };
    const auto is_full_screen = [](const Image<Rgb8>& screen) { return screen(1195, 5).b > 150; };
    ASSERT_TRUE(window.wait_for_screen(has_border));
    window.get_display()->run_xdotool(
        "mousemove 600 300 search --sync --onlyvisible --name Chronolume windowfocus --sync");
    window.press_keys("Tab f");
    EXPECT_TRUE(window.wait_for_screen(is_full_screen));
    window.press_keys("Escape");
    EXPECT_TRUE(window.wait_for_screen(std::not_fn(is_full_screen)));
}

TEST_F(Viewer, ExportsAVideoWithEdits) {
    constexpr glm::ivec2 kFilmTab{900, 53};
    constexpr glm::ivec2 kExportButton{800, 340};
    ViewerWindow window({scene_path});
    window.press_keys("b");
    window.click(kWallPosition.x, kWallPosition.y);
    window.click(kFilmTab.x, kFilmTab.y);
    ASSERT_TRUE(window.wait_for_screen(
        [](const Image<Rgb8>& screen) { return screen(800, 600).b < 50 && screen(660, kExportButton.y).b > 45; }));
    window.click(kExportButton.x, kExportButton.y);
    const fs::path video = directory / "ball.mp4";
    ASSERT_TRUE(window.wait_for_screen([&](const auto&) { return exists(video); }));
    const std::vector<media::Frame> frames = media::FrameSource(std::span(&video, 1), {}).sample_frames(100);
    ASSERT_EQ(frames.size(), BallScene::kFramesPerDay);
    EXPECT_TRUE(is_red(frames[12].image(kWallPosition.x / 2, (kWallPosition.y - 80) / 2)));
    EXPECT_EQ(window.quit().exit_status, 0);
}

TEST_F(Viewer, RecoversADecalAfterSigkill) {
    write_file(directory / "sign.png", media::encode_png(Image<Rgb8>({8, 8}, {220, 20, 20})));
    ViewerWindow window({scene_path});
    const auto is_painted = [](const Image<Rgb8>& screen) { return is_red(screen(kWallPosition.x, kWallPosition.y)); };
    const auto is_dimmed = [](const Image<Rgb8>& screen) { return screen(20, 100).b < 150; };
    window.press_keys("d");
    ASSERT_TRUE(window.wait_for_screen(is_dimmed));
    window.get_display()->run_xdotool(std::format("type --delay 1 '{}'", (directory / "sign.png").string()));
    window.press_keys("Return");
    ASSERT_TRUE(window.wait_for_screen(std::not_fn(is_dimmed)));
    window.click(kWallPosition.x, kWallPosition.y);
    ASSERT_TRUE(window.wait_for_screen(is_painted));
    // Events are handled in order, so once Tab has taken effect, the click has been committed.
    window.press_keys("Tab");
    ASSERT_TRUE(window.wait_for_screen([](const Image<Rgb8>& screen) { return screen(950, 100).b > 150; }));
    kill(window.get_process().get_pid(), SIGKILL);
    window.get_process().wait_for_exit();
    ASSERT_TRUE(wait_until([&] { return window.capture_screen()(950, 100) == Rgb8(0); }));

    ViewerWindow reopened_window({scene_path}, window.get_display());
    EXPECT_TRUE(reopened_window.wait_for_screen(is_painted));
    EXPECT_FALSE(fs::exists(project_path));
}

TEST_F(Viewer, AsksBeforeQuittingAfterAFailedAutosave) {
    write_file(directory / "state", std::string_view("not a directory"));
    ViewerWindow window({scene_path}, std::make_shared<VirtualDisplay>(),
                        "export XDG_STATE_HOME='" + (directory / "state").string() + "'");
    // Ctrl+S is handled only if the first Ctrl+Q left the viewer running.
    window.press_keys("2 ctrl+q Escape");
    EXPECT_TRUE(wait_for_saved_state(window, [](const render::RenderState& state) {
        return state.settings.timelapse.sun_kelvin != settings::Settings().timelapse.sun_kelvin;
    }));
    window.press_keys("3 ctrl+q ctrl+d");
    EXPECT_EQ(window.get_process().wait_for_exit().exit_status, 0);
}

TEST_F(Viewer, AnalysesFootageInTheBackground) {
    synthetic::SyntheticTimelapse({.size = {96, 64}, .frames_per_day = 24}).write_jpegs(directory / "square");
    ViewerWindow window({});

    window.press_keys("ctrl+o");
    ASSERT_TRUE(window.wait_for_screen([](const Image<Rgb8>& screen) { return screen(10, 10).b < 22; }));
    window.get_display()->run_xdotool(std::format("type --delay 1 '{}'", (directory / "square").string()));
    window.press_keys("Return");
    EXPECT_TRUE(window.wait_for_screen([](const Image<Rgb8>& screen) { return screen(30, 400).r > 60; }));
    EXPECT_EQ(std::get<scene::TimelapseScene>(scene::load_scene(directory / "square.lume")).frame_count(), 24);
    EXPECT_EQ(window.quit().exit_status, 0);
}

TEST_F(Viewer, ScalesPanelsByLumeScale) {
    ViewerWindow window({scene_path}, std::make_shared<VirtualDisplay>(), "export LUME_SCALE=1.5");
    EXPECT_TRUE(window.wait_for_screen(
        [](const Image<Rgb8>& screen) { return screen(477, 130).b > 150 && screen(483, 130).b < 50; }));
}

TEST_F(Viewer, BenchReportsWindowFrameTimes) {
    enable_vulkan_validation();
    const VirtualDisplay display;
    const ProcessResult result =
        run_program({"bench", scene_path, "--window", "--size", "160x96"}, display.get_shell_prelude());
    EXPECT_EQ(result.exit_status, 0) << result.standard_error;
    for (const char* key : {"device", "first_frame_ms", "play_ms", "seek_ms", "p99_ms"})
        EXPECT_THAT(result.standard_output, testing::HasSubstr(key));
}

}  // namespace
}  // namespace lume::test
