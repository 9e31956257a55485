#include "tests/analysis/timelapse/sun_path/retimed_footage.h"

#include <algorithm>
#include <cmath>

#include "engine/media/image/image_io.h"
#include "engine/media/metadata/exif.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {

scene::TimelapseScene factor_retimed_footage(const synthetic::SyntheticTimelapse& truth,
                                             const EditCapture& edit_capture, const timelapse::FactorOptions& options) {
    const ScratchDirectory directory;
    for (int frame = 0; frame < truth.frame_count(); ++frame) {
        auto [image, capture] = truth.render_frame(frame);
        edit_capture(capture, frame);
        const Bytes exif = media::encode_exif({1, capture.clock_seconds, capture.utc_offset_seconds, capture.location});
        write_file(directory / capture.name, media::encode_jpeg(image, 95, exif));
    }
    media::FrameSource footage({&directory.path(), 1}, {});
    Progress progress;
    return timelapse::factor_footage(footage, options, progress);
}

float measure_max_sun_error_degrees(const scene::TimelapseScene& scene, const synthetic::SyntheticTimelapse& truth) {
    float min_cosine = 1;
    for (int frame = 0; frame < scene.frame_count(); ++frame) {
        const glm::vec3 direction = math::to_enu_vector(scene.frames[frame].sun_position, scene.latitude_degrees);
        min_cosine = std::min(min_cosine, glm::dot(direction, truth.get_sun_direction(frame)));
    }
    return glm::degrees(std::acos(min_cosine));
}

}  // namespace lume::test
