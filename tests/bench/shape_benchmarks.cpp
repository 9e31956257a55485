
#include <opencv2/calib3d.hpp>

#include <format>

#include "analysis/common/opencv_view.h"
#include "engine/media/image/image_io.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/timing.h"

namespace lume::bench {
namespace {

/// Times eight-path SGBM on images in memory, with the penalties that OpenCV's manual recommends. The images are not
/// rectified, which does not affect the time.
double measure_sgbm_seconds(SequenceSize sequence, int disparity_count) {
    std::vector<std::array<Image<Rgb8>, 2>> images;
    for (int i = 0; i < sequence.frame_count; ++i) {
        const auto read_view = [&](const char* name) {
            return media::read_image(ensure_stereo_directory(sequence) / name / std::format("{}.jpg", i));
        };
        images.push_back({read_view("left"), read_view("right")});
    }
    return measure_median_seconds([&] {
        for (const auto& [left, right] : images) {
            // SGBM leaves the first `disparity_count` columns unmatched, so the images are padded by that many.
            const auto pad_left_edge = [&](const Image<Rgb8>& image) {
                cv::Mat padded;
                cv::copyMakeBorder(analysis::as_mat(image), padded, 0, 0, disparity_count, 0, cv::BORDER_REPLICATE);
                return padded;
            };
            cv::Mat disparity;
            cv::StereoSGBM::create(0, disparity_count, 3, 216, 864, 1, 63, 10, 100, 2, cv::StereoSGBM::MODE_HH)
                ->compute(pad_left_edge(left), pad_left_edge(right), disparity);
        }
    });
}

void compare_shape_with_sgbm(SequenceSize sequence, int disparity_count) {
    const ProcessMeasurement measurement =
        measure_median_process(make_shape_command(sequence, ensure_shape_scene(sequence)));
    const double sgbm_seconds = measure_sgbm_seconds(sequence, disparity_count);
    print_row({std::format("`shape`, {} pairs of {}", sequence.frame_count, format_size(sequence.size)),
               format_duration(measurement.seconds),
               std::format("SGBM's matching alone, {} disparities: {}", disparity_count, format_duration(sgbm_seconds)),
               check_upper_limit(measurement.seconds / sgbm_seconds, 0.5, "×"), measurement.report_peak_memory()});
}

}  // namespace

BenchmarkList make_shape_benchmarks() {
    // The coin and its table span 99 and 185 pixels of disparity.
    return {{"shape-small", [] { compare_shape_with_sgbm(kPaperStereo, 96); }},
            {"shape-hd", [] { compare_shape_with_sgbm(kFullHdStereo, 192); }}};
}

}  // namespace lume::bench
