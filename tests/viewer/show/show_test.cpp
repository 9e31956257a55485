#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <format>
#include <random>

#include "analysis/synthetic/stereo_coin.h"
#include "analysis/synthetic/timelapse.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/card_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "tests/fixtures/viewer_window.h"
#include "tests/support/mpo_encoder.h"
#include "viewer/project/serialization/project_file.h"
#include "viewer/show/flash_limiter.h"
#include "viewer/show/osc/osc_server.h"
#include "viewer/show/visitor_input.h"

namespace lume::test {
namespace {

using testing::HasSubstr;

/// An OSC message with one string argument.
std::string encode_osc_message(const std::string& address, const std::string& argument) {
    const auto pad_string = [](const std::string& text) { return text + std::string(4 - text.size() % 4, '\0'); };
    return pad_string(address) + pad_string(",s") + pad_string(argument);
}

constexpr int kRed = 0;
constexpr int kGreen = 1;
constexpr int kBlue = 2;

/// A predicate on a screenshot: whether `channel` dominates where the cards overlap. The front card is green, the back
/// card blue, and the tinted ball scene red.
auto has_dominant_channel(int channel) {
    return [channel](const Image<Rgb8>& screen) {
        const glm::vec3 colour = sample_mean_colour(screen, CardSceneBuilder::kOverlapUv);
        return colour[channel] > 2 * std::max(colour[(channel + 1) % 3], colour[(channel + 2) % 3]) + 10;
    };
}

bool is_black(const Image<Rgb8>& screen) {
    return screen == Image<Rgb8>(screen.size(), Rgb8(0));
}

class Shows : public testing::Test {
protected:
    Shows() {
        scene::save_scene(BallScene{}.build_scene(), directory / "ball.lume");
        scene::save_scene(CardSceneBuilder{}.build(), directory / "cards.lume");
        write_file(directory / "log", std::string_view());
    }

    /// Writes a show of the cards, a missing scene and the ball tinted red. `extra_members` is JSON that ends in a
    /// comma.
    [[nodiscard]] std::string write_show(const std::string& extra_members = "") const {
        write_file(directory / "show.json", "{" + extra_members + R"("cues": [
            {"scene": "cards.lume", "play": false, "caption": "100%s ##cards", "seconds": 600, "fade": 0.2},
            {"scene": "missing.lume"},
            {"scene": "ball.lume", "play": false, "seconds": 600, "fade": 0.2,
             "settings": {"sun.tint": "#ff0000", "sky.tint": "#ff0000"}}]})");
        return directory / "show.json";
    }

    [[nodiscard]] ViewerWindow open_viewer(const std::vector<std::string>& arguments) const {
        return ViewerWindow(arguments, std::make_shared<VirtualDisplay>(),
                            std::format("export LUME_UPTIME_DAYS=90 XDG_STATE_HOME='{0}'; exec 2>'{0}/log'",
                                        directory.path().string()));
    }
    [[nodiscard]] std::string read_log() const { return read_text(directory / "log"); }
    [[nodiscard]] bool wait_for_log(const std::string& text) const {
        return wait_until([&] { return read_log().find(text) != std::string::npos; });
    }

    ScratchDirectory directory;
};

TEST(FlashLimiter, LimitsAStrobeToThreeFlashesPerSecondAndAcceptsSlowChanges) {
    show::FlashLimiter strobe_limiter;
    show::FlashLimiter slow_limiter;
    int change_count = 0;
    float displayed_luminance = 0;
    for (int frame = 0; frame < 600; ++frame) {
        const auto luminance = static_cast<float>(frame / 2 % 2);
        if (strobe_limiter.try_accept_frame(frame / 60.0, std::array{0.5F, luminance}))
            change_count += std::exchange(displayed_luminance, luminance) != luminance ? 1 : 0;
        EXPECT_TRUE(slow_limiter.try_accept_frame(frame / 60.0, std::array{static_cast<float>(frame / 20 % 2)}));
    }
    EXPECT_THAT(change_count, testing::AllOf(testing::Le(60), testing::Gt(30)));
}

TEST_F(Shows, CheckReportsEachFailure) {
    const ProcessResult result = run_program({"check", write_show()});
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_THAT(result.standard_output, testing::ContainsRegex("ok +cue 1.*FAULT +cue 2, missing.lume.*ok +cue 3"));
    write_file(directory / "late.json",
               R"({"scene": "ball.lume", "keyframes": {"time.frame": [{"at": 1, "value": 99}]}})");
    EXPECT_THAT(run_program({"check", directory / "late.json"}).standard_output, HasSubstr("time.frame cannot be 99"));
    EXPECT_THAT(run_program({"check", write_show(R"("idle": 3,)")}).standard_error, HasSubstr("unknown key \"idle\""));
}

TEST_F(Shows, ThePlaylistIsPreciseAfterNinetyDaysAndWaitsForTheIdleTimeout) {
    show::ShowController controller({.cues = {{directory / "ball.lume"}, {directory / "cards.lume"}}}, true,
                                    [](std::string_view) {});
    const auto wait_for_cue_at = [&](double seconds, int cue_index) {
        return wait_until([&] {
            controller.advance_time(90 * 86400 + seconds);
            return controller.active_cue && controller.active_cue->index == cue_index;
        });
    };
    ASSERT_TRUE(wait_for_cue_at(0, 0));
    const double start_frame = controller.active_cue->session.get_settings().time.frame;
    ASSERT_TRUE(wait_for_cue_at(0.001, 0));
    EXPECT_NEAR(controller.active_cue->session.get_settings().time.frame - start_frame,
                0.001 * controller.active_cue->session.get_scene_info().frames_per_second, 1e-8);
    ASSERT_TRUE(wait_for_cue_at(20, 1));
    show::VisitorInput visitor(controller);
    for (const int contact_id : {1, 2}) visitor.handle_press(contact_id, {0.5F, 0.5F});
    for (const int contact_id : {1, 2}) visitor.handle_release(contact_id);
    ASSERT_TRUE(wait_for_cue_at(79.9, 1));
    EXPECT_EQ(controller.active_cue->session.get_settings().shape.order, settings::ShapeOrder::kBack);
    ASSERT_TRUE(wait_for_cue_at(80, 1));
    EXPECT_EQ(controller.active_cue->session.get_settings().shape.order, settings::ShapeOrder::kFront);

    // Truncated and corrupted OSC packets must never leave a setting out of range.
    std::mt19937 random(1);
    for (int iteration = 0; iteration < 2000; ++iteration) {
        const std::string valid_packet = encode_osc_message("/view/zoom", "2");
        Bytes packet(valid_packet.begin(), valid_packet.end() - static_cast<int>(random() % 2 * (random() % 20)));
        packet[random() % packet.size()] = static_cast<std::uint8_t>(random());
        static_cast<void>(get_error_message([&] { show::dispatch_osc_packet(packet, controller); }));
        ASSERT_GE(controller.active_cue->session.get_settings().view.zoom, 1);
    }
}

TEST_F(Shows, PageKeysStepThroughCuesAndEscapeDoesNotQuit) {
    ViewerWindow window = open_viewer({"--present", write_show()});
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kGreen)));
    window.press_keys("Escape Next");
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kRed)));
    EXPECT_TRUE(wait_for_log("Skipped cue 2"));
    window.press_keys("b");
    ASSERT_TRUE(window.wait_for_screen(is_black));
    window.press_keys("b Prior");
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kGreen)));
    EXPECT_EQ(window.quit().exit_status, 0);
}

TEST_F(Shows, AKioskResetsAfterTheIdleTimeoutAndOnlyStaffCanQuit) {
    ViewerWindow window = open_viewer({"--kiosk", write_show(R"("idle_seconds": 3,)")});
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kGreen)));
    window.press_keys("Escape ctrl+q");
    window.click(480, 300);
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kBlue)));
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kGreen)));
    window.press_keys("ctrl+shift+F10 ctrl+q");
    EXPECT_EQ(window.get_process().wait_for_exit().exit_status, 0) << read_log();
    EXPECT_THAT(read_log(), testing::Not(HasSubstr("starting it again")));
}

TEST_F(Shows, OscOnLoopbackExecutesCommandsAndIgnoresMalformedPackets) {
    sockaddr_in socket_address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const address = reinterpret_cast<sockaddr*>(&socket_address);
    socklen_t address_size = sizeof socket_address;
    // Binding port 0 finds a free port.
    const int probe_socket = socket(AF_INET, SOCK_DGRAM, 0);
    ASSERT_EQ(bind(probe_socket, address, address_size), 0);
    getsockname(probe_socket, address, &address_size);
    close(probe_socket);
    ViewerWindow window =
        open_viewer({"--present", write_show(), "--osc", std::to_string(ntohs(socket_address.sin_port))});
    const auto send_packet = [&](const std::string& packet) {
        const int sender = socket(AF_INET, SOCK_DGRAM, 0);
        sendto(sender, packet.data(), packet.size(), 0, address, address_size);
        close(sender);
    };
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kGreen)));
    for (const char* malformed_packet : {"", "/", "#bundle", "\xff\xff\xff\xff"}) send_packet(malformed_packet);
    send_packet(encode_osc_message("/look", directory / "show.json"));
    send_packet(encode_osc_message("/shape/order", "back"));
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kBlue)));
    const std::string go_message = encode_osc_message("/cue/go", "3");
    send_packet("#bundle" + std::string(12, '\0') + static_cast<char>(go_message.size()) + go_message);
    ASSERT_TRUE(window.wait_for_screen(has_dominant_channel(kRed)));
    EXPECT_TRUE(wait_for_log("Ignored an OSC packet"));
}

TEST_F(Shows, AWatchedDirectoryAddsValidCapturesAndSkipsInvalidOnes) {
    write_file(directory / "in/bad.mp4", "no video");
    ViewerWindow window = open_viewer({"--kiosk", write_show(R"("watch": "in", "settle_seconds": 0.5,)")});
    write_file(directory / "in/square/copy.part", "unfinished");
    synthetic::SyntheticTimelapse({.frames_per_day = 24}).write_jpegs(directory / "in/square");
    ASSERT_TRUE(wait_for_log("Skipped the capture bad.mp4"));
    EXPECT_THAT(read_log(), testing::Not(HasSubstr("square")));
    std::filesystem::remove(directory / "in/square/copy.part");
    ASSERT_TRUE(wait_for_log("Added the capture square"));
    EXPECT_TRUE(wait_until([&] {
        window.press_keys("Prior");
        return read_log().find("Cue 4: square") != std::string::npos;
    }));
}

TEST_F(Shows, AWatchedDirectoryComposesStereoAndDepthCaptures) {
    for (int frame_index = 0;
         const synthetic::CoinFrame& frame : synthetic::render_coin_frames({.size = {160, 120}, .frame_count = 3})) {
        const auto write_frame_file = [&](const char* subdirectory, const char* extension, const Bytes& content) {
            write_file(directory / "in" / subdirectory / std::format("{}{}", frame_index, extension), content);
        };
        write_frame_file("rig/Left", ".png", media::encode_png(frame.eyes[0]));
        write_frame_file("rig/Right", ".png", media::encode_png(frame.eyes[1]));
        write_frame_file("sensor/colour", ".png", media::encode_png(frame.eyes[0]));
        write_frame_file("sensor/depth", ".pfm", media::encode_pfm(frame.depth));
        write_frame_file("camera", ".MPO", encode_mpo(frame.eyes[0], frame.eyes[1]));
        ++frame_index;
    }
    ViewerWindow window = open_viewer({"--kiosk", write_show(R"("watch": "in", "settle_seconds": 0.1,)")});
    for (const std::string name : {"rig", "sensor", "camera"})
        ASSERT_TRUE(wait_for_log("Added the capture " + name)) << read_log();
    int scene_count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory / "chronolume/captures")) {
        if (!entry.is_regular_file()) continue;
        EXPECT_EQ(std::get<scene::ShapeScene>(scene::load_scene(entry)).frame_count(), 3);
        ++scene_count;
    }
    EXPECT_EQ(scene_count, 3);
}

TEST_F(Shows, TheKioskLogRotatesAndKeepsFourOldFiles) {
    const std::string log_stem = directory / "chronolume/kiosk";
    write_file(log_stem + ".log", std::string(1 << 20, '0'));
    for (const char* rotation_index : {"1", "2", "3", "4"})
        write_file(log_stem + "." + rotation_index + ".log", rotation_index);
    const ViewerWindow window = open_viewer({"--kiosk", directory / "cards.lume"});
    ASSERT_TRUE(wait_for_log("Cue 1"));
    EXPECT_THAT(read_text(log_stem + ".log"),
                testing::MatchesRegex("[0-9: -]{20}Started the viewer.*Cue 1: cards.lume\n"));
    EXPECT_EQ(read_text(log_stem + ".1.log").size(), 1U << 20);
    EXPECT_EQ(read_text(log_stem + ".4.log"), "3");
    EXPECT_FALSE(std::filesystem::exists(log_stem + ".5.log"));
}

TEST_F(Shows, AKilledOrHungViewerRestartsAtTheNextCue) {
    ViewerWindow window =
        open_viewer({"--kiosk", directory / "cards.lume", directory / "ball.lume", "--hang-seconds", "4"});
    const auto signal_viewer = [&](int signal_number) {
        kill(std::stoi(read_log().substr(read_log().rfind("process ") + 8)), signal_number);
    };
    ASSERT_TRUE(wait_for_log("Cue 1"));
    signal_viewer(SIGKILL);
    ASSERT_TRUE(wait_for_log("ended with status 137; starting it again in 1 s"));
    ASSERT_TRUE(wait_for_log("Cue 2"));
    ASSERT_TRUE(
        window.wait_for_screen([](const auto& screen) { return sample_mean_colour(screen, {0.5F, 0.5F}).g > 20; }));
    signal_viewer(SIGSTOP);
    ASSERT_TRUE(wait_for_log("stopped drawing; starting it again in 2 s"));
    EXPECT_TRUE(wait_until([&] { return read_log().rfind("Cue 1") > read_log().find("stopped drawing"); }));
}

TEST_F(Shows, TheViewerRecordsKeyframesAndMovesThemOnTheTimeline) {
    ViewerWindow window = open_viewer({directory / "ball.lume"});

    window.press_keys("Home i ctrl+s");
    ASSERT_TRUE(wait_until([&] { return exists(directory / "ball.json"); }));
    window.click(320, 590);
    window.press_keys("End i ctrl+s");
    ASSERT_TRUE(wait_until([&] {
        return project::read_project(directory / "ball.json").render_state.keyframes.get_duration_seconds() == 5;
    }));
    window.drag({{320, 590}, {400, 590}, {504, 590}});
    window.press_keys("ctrl+s");
    ASSERT_TRUE(wait_until([&] {
        return project::read_project(directory / "ball.json").render_state.keyframes.get_duration_seconds() == 8;
    }));
    settings::Settings final_settings;
    project::read_project(directory / "ball.json").render_state.keyframes.apply_tracks(8, final_settings);
    EXPECT_EQ(final_settings.time.frame, BallScene::kFramesPerDay - 1);
}

}  // namespace
}  // namespace lume::test
