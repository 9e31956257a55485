#include "analysis/timelapse/encode/residual_encoding.h"

#include <algorithm>
#include <utility>

#include "analysis/timelapse/preprocess/frame_averager.h"
#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/image/image_io.h"
#include "engine/scene/timelapse/sampling.h"

namespace lume::timelapse {
namespace {

/// Replaces each of `frames` by its biased residual. Rows are the outer loop, so each surface is decoded once per
/// batch.
void subtract_reconstruction(std::span<media::Frame> frames, int first_frame, const scene::TimelapseScene& scene) {
    // The code of a zero residual, plus 0.5 to round.
    constexpr float kRoundedBias = 128.5F;
    constexpr float kHalfCodeRange = 127.5F;
    std::vector<scene::TimelapseEvaluator> samplers;
    samplers.reserve(frames.size());
    for (int i = 0; i < std::ssize(frames); ++i) samplers.emplace_back(scene, first_frame + i);
    parallel_for(scene.size().height, [&](int y) {
        std::vector<shared::SurfaceFactors> surfaces(scene.size().width);
        std::vector<glm::vec3> reconstruction(surfaces.size());
        for (int x = 0; x < std::ssize(surfaces); ++x) surfaces[x] = scene::decode_surface_factors(scene, x, y);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            samplers[i].compute_as_shot_row(y, surfaces, reconstruction);
            const std::span<Rgb8> row = frames[i].image.row(y);
            std::ranges::transform(row, reconstruction, row.begin(), [&](Rgb8 observed, glm::vec3 predicted) {
                return Rgb8(glm::min(kRoundedBias + 0.5F * glm::vec3(observed) - kHalfCodeRange * predicted, 255.0F));
            });
        }
    });
}

}  // namespace

std::vector<Bytes> encode_residuals(media::FrameSource& footage, std::span<const FrameMotion> motions,
                                    const scene::TimelapseScene& scene, const ResidualEncodingOptions& options,
                                    ProgressRange progress) {
    progress.begin_stage("Encoding the detail", scene.frame_count());
    const int batch_size = get_batch_frame_count(scene.size(), options.batch);
    std::vector<Bytes> residuals(motions.size());
    std::vector<media::Frame> frames;
    for (int first = 0; first < scene.frame_count(); first += static_cast<int>(frames.size())) {
        frames = footage.read_frames(std::min(batch_size, scene.frame_count() - first), std::move(frames));
        if (frames.empty() || footage.size() != scene.size())
            throw Error("{}: the frame count or frame size changed during the analysis; try again", footage.name());
        const int frame_count = static_cast<int>(frames.size());
        parallel_for(frame_count, [&](int i) {
            const RegisteredFrame frame{&frames[i].image, motions[first + i]};
            if (frame.motion != FrameMotion{}) frames[i].image = FrameAverager(scene.size()).finish_mean({&frame, 1});
        });
        subtract_reconstruction(frames, first, scene);
        parallel_for(frame_count, [&](int i) {
            residuals[first + i] = media::encode_jpeg(frames[i].image, options.jpeg_quality);
            progress.advance();
        });
    }
    return residuals;
}

}  // namespace lume::timelapse
