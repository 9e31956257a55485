#include "viewer/project/shape_solver.h"
#include "viewer/ui/platform/window.h"
#include "viewer/ui/viewer.h"
#include "viewer/ui/viewport/viewport.h"

namespace lume::ui {

jobs::FrameTimes measure_window_frame_times(const project::LoadedProject& loaded_project, Size size,
                                            const Stopwatch& startup_timer) {
    Window window(size);
    project::ShapeSolver solver(*loaded_project.scene);
    Viewport viewport(window.get_commands(), *loaded_project.scene);
    viewport.get_renderer().set_solution_provider(solver.make_blocking_provider());
    ViewportState state{loaded_project.project.render_state};
    const auto draw_frame = [&](double frame) {
        SDL_PumpEvents();
        state.render_state.settings.time.frame = frame;
        state.size = window.get_drawable_size();
        const gpu::Texture& image = viewport.render_image(state, false);
        const auto target = window.get_swapchain().acquire_image(state.size);
        if (!target) throw Error("the window was minimised while being timed; run it again");
        window.get_commands().blit(image, Rect::from_size(image.size), *target, Rect::from_size(target->size));
        window.get_swapchain().present();
    };
    jobs::FrameTimes times = jobs::measure_frame_times(loaded_project, draw_frame, startup_timer);
    times.device_name = window.get_commands().device().name();
    return times;
}

}  // namespace lume::ui
