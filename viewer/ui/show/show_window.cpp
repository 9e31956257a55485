#include "viewer/ui/show/show_window.h"

#include <chrono>
#include <format>
#include <thread>

#include "engine/core/stopwatch.h"
#include "viewer/show/capture_watcher.h"
#include "viewer/show/osc/osc_server.h"
#include "viewer/show/supervisor.h"
#include "viewer/ui/show/show_input.h"
#include "viewer/ui/show/show_panels.h"
#include "viewer/ui/show/show_screen.h"

namespace lume::ui {
namespace {

/// Limits the frame rate where presenting does not block.
constexpr std::chrono::milliseconds kMinShowFrameInterval{15};
constexpr Size kDefaultConsoleSize{1100, 640};

/// Moves `window` to its display and, unless `options` gives a size, makes it full screen.
void configure_output_window(Window& window, const ShowOptions& options, const show::LogCallback& log) {
    SDL_Rect display_bounds{};
    if (SDL_GetDisplayBounds(options.display_index, &display_bounds) != 0) {
        log(std::format("There is no display {}; using the first", options.display_index));
        SDL_GetDisplayBounds(0, &display_bounds);
    }
    SDL_SetWindowPosition(window.get_sdl_window(), display_bounds.x, display_bounds.y);
    SDL_DisableScreenSaver();
    if (options.size) return;
    // Without a window manager, the full-screen request has no effect.
    SDL_SetWindowSize(window.get_sdl_window(), display_bounds.w, display_bounds.h);
    window.set_full_screen(true);
    if (options.is_kiosk) SDL_SetWindowKeyboardGrab(window.get_sdl_window(), SDL_TRUE);
}

/// LUME_UPTIME_DAYS offsets the show's clock, so that tests can check time precision after a long uptime.
double get_clock_offset_seconds() {
    const char* const uptime_days = SDL_getenv("LUME_UPTIME_DAYS");
    if (uptime_days == nullptr) return 0;
    return std::chrono::duration<double>(SDL_atof(uptime_days) * std::chrono::days(1)).count();
}

void dispatch_show_events(ShowScreen& output, std::optional<ShowScreen>& console, ShowInput& input,
                          double now_seconds) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        output.handle_event(event);
        if (console) console->handle_event(event);
        input.handle_event(event, now_seconds);
        // ImGui samples each mouse button once per frame, so the release must wait for the next frame.
        if ((console || input.panels_visible) && event.type == SDL_MOUSEBUTTONDOWN) break;
    }
}

}  // namespace

void run_show(const show::Show& show, const ShowOptions& options, const show::LogCallback& log) {
    // SDL would convert SIGINT and SIGTERM to SDL_QUIT, which a kiosk ignores.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    show::ShowController controller(show, options.is_kiosk, log, options.first_cue_index.value_or(0));
    std::optional<show::OscServer> osc_server;
    std::optional<show::CaptureWatcher> capture_watcher;
    try {
        if (show.watched_directory) capture_watcher.emplace(*show.watched_directory, show.debounce_seconds, log);
        if (show.osc_port) osc_server.emplace(show.osc_address, *show.osc_port);
    } catch (const Error& error) {
        log(error.what());
    }
    ShowScreen output(options.size, /*limits_flashes=*/options.is_kiosk);
    configure_output_window(output.window, options, log);
    std::optional<ShowScreen> console;
    if (!options.is_kiosk && (options.has_console || options.display_index > 0)) {
        console.emplace(options.size.value_or(kDefaultConsoleSize), /*limits_flashes=*/false);
        console->window.set_title("Chronolume controls");
    }
    ShowInput input(controller, options.is_kiosk);
    const auto draw_panels = [&](Size size) { return draw_show_panels(controller, size, input.quit_requested); };
    const double clock_offset_seconds = get_clock_offset_seconds();
    const Stopwatch uptime;
    while (!input.quit_requested) {
        const auto next_frame_time = std::chrono::steady_clock::now() + kMinShowFrameInterval;
        const double now_seconds = clock_offset_seconds + uptime.get_elapsed_seconds();
        controller.advance_time(now_seconds);
        dispatch_show_events(output, console, input, now_seconds);
        input.advance_time(now_seconds);
        if (osc_server) osc_server->dispatch_pending_packets(controller, log);
        if (const auto captures = capture_watcher ? capture_watcher->take_changes() : std::nullopt)
            controller.set_captures(*captures);

        const bool is_cursor_visible =
            input.panels_visible || (console && SDL_GetMouseFocus() != output.window.get_sdl_window());
        SDL_ShowCursor(is_cursor_visible ? SDL_ENABLE : SDL_DISABLE);
        output.draw_frame(controller, now_seconds, [&](Size size) {
            if (input.panels_visible) return draw_panels(size);
            draw_caption(controller);
            if (options.is_kiosk && !controller.is_blackout())
                draw_visitor_controls(input.visitor_input.make_buttons(), input.get_pointer_position(now_seconds));
            return Rect::from_size(size);
        });
        if (console) console->draw_frame(controller, now_seconds, draw_panels);
        if (options.first_cue_index) show::send_heartbeat(controller.get_cue_index());
        std::this_thread::sleep_until(next_frame_time);
    }
}

}  // namespace lume::ui
