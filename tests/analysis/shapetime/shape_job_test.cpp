#include <gmock/gmock.h>

#include <format>

#include "analysis/common/opencv_view.h"
#include "analysis/shapetime/shape_job.h"
#include "analysis/synthetic/stereo_coin.h"
#include "engine/media/stereo/mpo.h"
#include "engine/media/video/video_writer.h"
#include "tests/support/image_comparison.h"
#include "tests/support/mpo_encoder.h"
#include "tests/support/scratch_directory.h"

namespace lume {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ShapeInputs : public testing::Test {
protected:
    static constexpr Size kSize{256, 144};

    ShapeInputs() {
        for (int i = 0; i < 4; ++i) {
            write_file(left_directory_ / std::format("{}.png", i), media::encode_png(frames_[i].eyes[0]));
            write_file(right_directory_ / std::format("r{}.png", i + 8), media::encode_png(frames_[i].eyes[1]));
        }
    }

    [[nodiscard]] Image<Rgb8> concatenate_eyes(bool is_side_by_side, int first_eye = 0) const {
        Image<Rgb8> combined({kSize.width * (is_side_by_side ? 2 : 1), kSize.height * (is_side_by_side ? 1 : 2)});
        const std::array eyes{analysis::as_mat(frames_[0].eyes[first_eye]),
                              analysis::as_mat(frames_[0].eyes[1 - first_eye])};
        is_side_by_side ? cv::hconcat(eyes.data(), 2, analysis::as_mat(combined))
                        : cv::vconcat(eyes.data(), 2, analysis::as_mat(combined));
        return combined;
    }

    media::StereoFrame read_frame(const media::StereoInputs& inputs, int frame = 0) {
        return media::StereoFrameSource(inputs, progress_).read_frames({&frame, 1}, 4096, progress_)[0];
    }

    void expect_first_pair(const std::string& name, const Bytes& content) {
        write_file(scratch_ / name, content);
        const media::StereoFrame frame = read_frame({.stereo = {scratch_ / name}});
        EXPECT_LT(test::compute_mean_difference(frame.image, frames_[0].eyes[0]), 3) << name;
        EXPECT_LT(test::compute_mean_difference(frame.right_image, frames_[0].eyes[1]), 3) << name;
    }

    std::string get_job_error(const shapetime::ShapeJob& job) {
        return test::get_error_message([&] { return shapetime::run_shape_job(job, progress_); });
    }

    std::vector<synthetic::CoinFrame> frames_ = synthetic::render_coin_frames({.size = kSize, .frame_count = 4});
    test::ScratchDirectory scratch_;
    std::filesystem::path left_directory_ = scratch_ / "left";
    std::filesystem::path right_directory_ = scratch_ / "right";
    media::StereoInputs stereo_inputs_{.left = {left_directory_}, .right = {right_directory_}};
    Progress progress_;
};

TEST_F(ShapeInputs, DecodesTheSamePairFromEveryLayout) {
    expect_first_pair("across.png", media::encode_png(concatenate_eyes(true)));
    expect_first_pair("down.png", media::encode_png(concatenate_eyes(false)));
    expect_first_pair("half-across.png", media::encode_png(media::resample_image(concatenate_eyes(true), kSize)));
    expect_first_pair("half-down.png", media::encode_png(media::resample_image(concatenate_eyes(false), kSize)));
    expect_first_pair("crossed.JPS", media::encode_jpeg(concatenate_eyes(true, 1), 95));
    expect_first_pair("two.mpo", test::encode_mpo(frames_[0].eyes[0], frames_[0].eyes[1]));
}

TEST_F(ShapeInputs, IgnoresMpoPreviewImage) {
    const Bytes file = test::encode_mpo(frames_[0].eyes[0], frames_[0].eyes[1], 0x010001);
    EXPECT_TRUE(media::find_second_mpo_image(file).empty());
    write_file(scratch_ / "photo.jpg", file);
    EXPECT_THAT(get_job_error({.inputs = {.stereo = {scratch_ / "photo.jpg"}}}), HasSubstr("single view"));
}

TEST_F(ShapeInputs, DamagedFilesDoNotShiftThePairs) {
    for (const auto& file : {left_directory_ / "0.png", right_directory_ / "r10.png"})
        write_file(file, read_file_prefix(file, 900));
    EXPECT_EQ(media::StereoFrameSource(stereo_inputs_, progress_).frame_count(), 2);
    for (const int frame : {0, 1})
        EXPECT_TRUE(stereo::StereoPair({read_frame(stereo_inputs_, frame).image,
                                        read_frame(stereo_inputs_, frame).right_image}) == frames_[1 + 2 * frame].eyes);
}

TEST_F(ShapeInputs, ReportsTheCauseOfEachInvalidInput) {
    EXPECT_THAT(get_job_error({.inputs = {.left = {left_directory_}, .right = {left_directory_}}}),
                HasSubstr("same view"));
    EXPECT_THAT(get_job_error({.inputs = stereo_inputs_, .frame_indices = {1, 4}}), HasSubstr("no frame 4"));
    EXPECT_THAT(
        get_job_error({.inputs = stereo_inputs_, .mask_paths = {left_directory_ / "0.png", left_directory_ / "1.png"}}),
        HasSubstr("2 masks"));
    EXPECT_THAT(get_job_error({.inputs = {.colour = {left_directory_}, .depth = {right_directory_}}}),
                HasSubstr("8 bits"));
    EXPECT_NE(get_job_error({.inputs = stereo_inputs_, .output_path = right_directory_ / "r9.png"}), "");
    write_file(scratch_ / "small.png", media::encode_png(media::resample_image(frames_[0].eyes[1], {128, 72})));
    EXPECT_THAT(get_job_error({.inputs = {.left = {left_directory_ / "0.png"}, .right = {scratch_ / "small.png"}}}),
                HasSubstr("128x72"));
    std::filesystem::remove(right_directory_ / "r9.png");
    EXPECT_THAT(get_job_error({.inputs = stereo_inputs_}), HasSubstr("different numbers of frames, 4 and 3"));
}

TEST_F(ShapeInputs, RejectsMasksWhenEyesAreSwapped) {
    const std::filesystem::path mask_path = scratch_ / "mask.png";
    write_file(mask_path, media::encode_png(frames_[0].coin_mask));
    const media::StereoInputs swapped{.left = {right_directory_}, .right = {left_directory_}};
    EXPECT_THAT(get_job_error({.inputs = swapped, .mask_paths = {mask_path}}),
                testing::AllOf(HasSubstr("swapped"), HasSubstr("--mask"), HasSubstr("--keep-eyes")));

    // Either condition alone is accepted, and so is the remedy that the message names.
    EXPECT_EQ(shapetime::run_shape_job({.inputs = swapped}, progress_).frame_count(), 4);
    EXPECT_EQ(shapetime::run_shape_job({.inputs = stereo_inputs_, .mask_paths = {mask_path}}, progress_).frame_count(),
              4);
    const shapetime::ShapeJob keep_eyes{
        .inputs = swapped, .stereo = {.detect_swapped_eyes = false}, .mask_paths = {mask_path}};
    EXPECT_EQ(shapetime::run_shape_job(keep_eyes, progress_).frame_count(), 4);
}

TEST_F(ShapeInputs, AcceptsDepthFilesFrameIndicesAndMasks) {
    for (int i = 0; i < 4; ++i) {
        write_file(scratch_ / std::format("depth/{}.pfm", i), media::encode_pfm(frames_[i].depth));
        write_file(scratch_ / std::format("masks/{}.png", i), media::encode_png(frames_[i].coin_mask));
    }
    const scene::ShapeScene scene =
        shapetime::run_shape_job({.inputs = {.colour = {left_directory_}, .depth = {scratch_ / "depth"}},
                                  .frame_indices = {3, 1},
                                  .mask_paths = {scratch_ / "masks"}},
                                 progress_);
    ASSERT_EQ(scene.frame_count(), 2);
    EXPECT_EQ(scene.sources[1].frame_index, 3);
    EXPECT_TRUE(map_pixels(scene.views[0].layers[1].image, [](Rgba8 pixel) { return pixel.a; }) ==
                frames_[3].coin_mask);
}

TEST_F(ShapeInputs, SelectsDistinctPosesFromLongVideo) {
    for (const int eye : {0, 1}) {
        media::VideoWriter video(scratch_ / std::format("{}.mp4", eye), kSize, {});
        for (int i = 0; i < 24; ++i) video.write_frame(frames_[i / 6].eyes[eye]);
        video.finish();
    }
    const scene::ShapeScene scene = shapetime::run_shape_job(
        {.inputs = {.left = {scratch_ / "0.mp4"}, .right = {scratch_ / "1.mp4"}}, .stereo = {.both_views = true}},
        progress_);
    std::vector<int> poses(scene.sources.size());
    std::ranges::transform(scene.sources, poses.begin(),
                           [](const scene::LayerSource& source) { return source.frame_index / 6; });
    EXPECT_THAT(poses, ElementsAre(0, 1, 2, 3));
    EXPECT_EQ(scene.views.size(), 2);
}

}  // namespace
}  // namespace lume
