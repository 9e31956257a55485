#include "viewer/jobs/frame_timing.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "engine/math/statistics.h"
#include "engine/render/renderer.h"
#include "viewer/project/shape_solver.h"

namespace lume::jobs {
namespace {

/// For each of playback and seeking.
constexpr int kTimedFrameCount = 60;
constexpr int kFramesPerBatch = 10;
/// Playback advances as it would on a display with this refresh rate.
constexpr double kDisplayFramesPerSecond = 30;

}  // namespace

FrameTimes measure_frame_times(const project::LoadedProject& loaded, const std::function<void(double)>& draw_frame,
                               const Stopwatch& load_stopwatch) {
    const project::SceneInfo scene_info = project::get_scene_info(*loaded.scene);
    const double start_frame = loaded.project.render_state.settings.time.frame;
    draw_frame(start_frame);
    FrameTimes times{.first_frame_ms = 1000 * load_stopwatch.get_elapsed_seconds()};
    const auto measure_draw_ms = [&](double frame) {
        const Stopwatch stopwatch;
        draw_frame(frame);
        return 1000 * stopwatch.get_elapsed_seconds();
    };
    std::vector<double> playback_ms;
    std::vector<double> seek_ms;
    std::mt19937 generator(1);
    std::uniform_real_distribution<double> frame_distribution(0, scene_info.get_last_frame());
    // The batches alternate, so that a change in system load affects both measurements equally.
    while (std::ssize(seek_ms) < kTimedFrameCount) {
        for (int i = 0; i < kFramesPerBatch; ++i) {
            const double frame_offset =
                static_cast<double>(playback_ms.size() + 1) * scene_info.frames_per_second / kDisplayFramesPerSecond;
            playback_ms.push_back(
                measure_draw_ms(std::fmod(start_frame + frame_offset, std::max(scene_info.get_last_frame(), 1.0))));
        }
        for (int i = 0; i < kFramesPerBatch; ++i) seek_ms.push_back(measure_draw_ms(frame_distribution(generator)));
    }
    times.playback_ms = math::compute_quantile(playback_ms, 0.5);
    times.seek_ms = math::compute_quantile(seek_ms, 0.5);
    std::vector<double> all_ms = playback_ms;
    all_ms.append_range(seek_ms);
    times.p99_ms = math::compute_quantile(all_ms, 0.99);
    return times;
}

FrameTimes measure_offscreen_frame_times(const project::LoadedProject& loaded, Size size,
                                         const Stopwatch& load_stopwatch) {
    const gpu::Device device;
    gpu::CommandList commands(device, render::embedded_shaders());
    project::ShapeSolver solver(*loaded.scene);
    render::Renderer renderer(commands, *loaded.scene);
    renderer.set_solution_provider(solver.make_blocking_provider());
    const gpu::Texture target = commands.create_texture(size, render::kOutputFormat);
    render::RenderState state = loaded.project.render_state;
    const auto draw_frame = [&](double frame) {
        state.settings.time.frame = frame;
        renderer.draw(state, target);
        commands.submit_and_wait();
    };
    FrameTimes times = measure_frame_times(loaded, draw_frame, load_stopwatch);
    times.device_name = device.name();
    return times;
}

}  // namespace lume::jobs
