#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "analysis/timelapse/evaluate/fit_error.h"
#include "analysis/timelapse/preprocess/reference_frames.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"
#include "engine/media/image/image_io.h"
#include "engine/scene/scene.h"
#include "engine/scene/timelapse/sampling.h"
#include "tests/analysis/timelapse/factor_fixture.h"
#include "tests/support/image_comparison.h"

namespace lume::test {
namespace {

using testing::HasSubstr;

Image<Rgb8> reconstruct_frame(const scene::TimelapseScene& scene, int frame) {
    const scene::TimelapseEvaluator sampler(scene, frame);
    const Image<Rgb8> detail = scene.residual_jpegs.empty() ? Image<Rgb8>(scene.size(), Rgb8(128))
                                                            : media::decode_image(scene.residual_jpegs[frame]);
    Image<Rgb8> image(scene.size());
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
            image(x, y) = timelapse::quantise_to_rgb8(sampler.compute_as_shot_colour(x, y) +
                                                      (glm::vec3(detail(x, y)) - 128.0F) * (2.0F / 255));
    }
    return image;
}

TEST(Factor, OutputIsIndependentOfThreadCountAndMemoryBudget) {
    const FactorFixture fixture({.degradations = {.noise_sigma = 2, .shake_px = 0.5F}});
    const Bytes expected = scene::encode_scene(fixture.scene);
    run_with_thread_limit(1, [&] { EXPECT_TRUE(scene::encode_scene(fixture.factor_again()) == expected); });
    EXPECT_TRUE(scene::encode_scene(fixture.factor_again({.binning = {.memory_budget_bytes = 200'000}})) == expected);
}

TEST(Factor, AgreesOnEveryInstructionSet) {
    const FactorFixture fixture({});
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_LT(compute_mean_difference(reconstruct_frame(fixture.factor_again(), 20),
                                          reconstruct_frame(fixture.scene, 20)),
                  1.0)
            << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Factor, ResidualsRestoreMovingObjects) {
    const FactorFixture fixture({.size = {256, 144}, .degradations = {.pedestrian_count = 30}},
                                {.stores_residuals = true});
    const Image<Rgb8> original = media::read_image(fixture.directory / "IMG_0020.jpg");
    const double error_with_detail = compute_mean_difference(reconstruct_frame(fixture.scene, 20), original);
    EXPECT_LT(error_with_detail, 2.2);
    EXPECT_LT(error_with_detail, compute_mean_difference(reconstruct_frame(fixture.factor_again(), 20), original));
}

TEST(Factor, RowReconstructionMatchesPixelReconstruction) {
    const FactorFixture fixture({});
    const scene::TimelapseEvaluator sampler(fixture.scene, 20.5);
    const Size size = fixture.scene.size();
    std::vector<shared::SurfaceFactors> surfaces(size.width);
    std::vector<glm::vec3> row(size.width);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) surfaces[x] = scene::decode_surface_factors(fixture.scene, x, y);
        sampler.compute_as_shot_row(y, surfaces, row);
        for (int x = 0; x < size.width; ++x)
            ASSERT_LT(glm::distance(row[x], sampler.compute_as_shot_colour(x, y)), 0.4 / 255);
    }
}

TEST(Factor, UsesAUserSkyMaskAndRejectsInvalidOnes) {
    Image<Rgb8> mask({80, 48});
    for (int y = 0; y < 4; ++y) std::ranges::fill(mask.row(y), Rgb8(255));
    const FactorFixture fixture({}, {.sky_mask = mask});
    EXPECT_EQ(fixture.scene.skylight(80, 2).a, 255);
    EXPECT_EQ(fixture.scene.skylight(80, 14).a, 0);
    EXPECT_THAT(get_error_message([&] { return fixture.factor_again({.sky_mask = Image<Rgb8>({48, 80})}); }),
                HasSubstr("48x80"));
    EXPECT_THAT(get_error_message([&] { return fixture.factor_again({.sky_mask = Image<Rgb8>({80, 48}, Rgb8(255))}); }),
                HasSubstr("all sky"));
}

TEST(Factor, RejectsTooFewBlackAndTooSmallFrames) {
    const auto get_factor_error = [](int frame_count, Size size, int code) {
        const ScratchDirectory directory;
        for (int i = 0; i < frame_count; ++i) {
            Image<Rgb8> image(size, Rgb8(static_cast<std::uint8_t>(code)));
            ++image[i].g;
            write_file(directory / (std::to_string(i) + ".png"), media::encode_png(image));
        }
        media::FrameSource footage({&directory.path(), 1}, {});
        Progress progress;
        return get_error_message([&] { return timelapse::factor_footage(footage, {}, progress); });
    };
    EXPECT_THAT(get_factor_error(3, {32, 32}, 100), HasSubstr("too few frames: 3"));
    EXPECT_THAT(get_factor_error(12, {32, 32}, 0), HasSubstr("all black"));
    EXPECT_THAT(get_factor_error(12, {6, 4}, 100), HasSubstr("too small"));
    EXPECT_EQ(get_factor_error(12, {32, 32}, 100), "");
}

TEST(FrameRegistrar, RecoversCameraMotionDespiteMovingShadows) {
    const synthetic::SyntheticTimelapse truth(
        {.size = {320, 180}, .frames_per_day = 16, .degradations = {.noise_sigma = 1, .shake_px = 2}});
    const std::vector<media::Frame> frames = truth.render_frames();
    const timelapse::ReferenceFrames reference = timelapse::build_reference_frames(frames);
    std::vector<glm::vec2> residuals;
    // The reference pose differs from the true one by a constant offset.
    math::WeightedMean<glm::vec2> mean_residual;
    for (int i = 0; i < truth.frame_count(); ++i) {
        mean_residual.add(
            residuals.emplace_back(reference.registrar.estimate_motion(frames[i].image, {}).value().translation_pixels -
                                   truth.get_displacement_px(i)));
    }
    for (const glm::vec2 residual : residuals) EXPECT_LT(glm::distance(residual, mean_residual.get_mean()), 0.25);
}

TEST(Evaluation, SceneHasLowerErrorThanFiveComponentPca) {
    const FactorFixture fixture({});
    media::FrameSource footage = fixture.open_footage();
    Progress progress;
    timelapse::FitEvaluation evaluation;
    const scene::TimelapseScene scene = timelapse::factor_footage(footage, {}, progress, &evaluation);
    EXPECT_NEAR(evaluation.error.overall, scene.fit_summary.relative_rms_error,
                0.1 * scene.fit_summary.relative_rms_error);
    EXPECT_EQ(evaluation.profiles.size(), 3);
    EXPECT_TRUE(std::ranges::is_sorted(evaluation.pca_errors, std::greater()));
    EXPECT_LT(evaluation.error.overall, evaluation.pca_errors[5]);
}

TEST(Evaluation, PcaErrorsEqualTheAnalyticErrorsOfRankThreeFootage) {
    // Each channel is a static image plus three products of Walsh functions of the frame and of the sample. These are
    // orthogonal and of unit magnitude, so k-component PCA leaves exactly the 3 - k products of smallest amplitude.
    constexpr int kFrameCount = 16;
    constexpr int kSampleCount = 64;
    constexpr int kMeanCode = 100;
    // Indexed by channel and product. The order differs, so one PCA of all three channels would give other errors.
    constexpr std::array<std::array<int, 3>, 3> kAmplitudes{{{24, 12, 6}, {4, 30, 10}, {8, 0, 20}}};
    const auto get_walsh_sign = [](unsigned order, unsigned index) {
        return std::popcount(order & index) % 2 == 0 ? 1 : -1;
    };
    timelapse::BinnedSequence sequence;
    std::vector<int> measured_frames;
    for (int frame = 0; frame < kFrameCount; ++frame) {
        std::vector<Rgb8> colours(kSampleCount);
        for (int i = 0; i < kSampleCount; ++i) {
            for (int channel = 0; channel < 3; ++channel) {
                int code = kMeanCode + 35 * get_walsh_sign(32, i);
                for (int k = 0; k < 3; ++k)
                    code += kAmplitudes[channel][k] * get_walsh_sign(k + 1, frame) * get_walsh_sign(k + 5, i);
                colours[i][channel] = static_cast<std::uint8_t>(code);
            }
        }
        measured_frames.push_back(static_cast<int>(sequence.frame_samples.size()));
        sequence.frame_samples.push_back(colours);
        // A frame that is not measured must not affect the result.
        sequence.frame_samples.emplace_back(kSampleCount, Rgb8(255));
    }

    const std::vector<float> errors = timelapse::compute_pca_errors(sequence, measured_frames, 4);
    const std::array remaining_squares{24 * 24 + 12 * 12 + 6 * 6 + 30 * 30 + 10 * 10 + 4 * 4 + 20 * 20 + 8 * 8,
                                       12 * 12 + 6 * 6 + 10 * 10 + 4 * 4 + 8 * 8, 6 * 6 + 4 * 4, 0, 0};
    ASSERT_EQ(errors.size(), remaining_squares.size());
    for (std::size_t k = 0; k < errors.size(); ++k)
        EXPECT_NEAR(errors[k], std::sqrt(remaining_squares[k] / 3.0) / kMeanCode, 2e-4) << k << " components";
}

}  // namespace
}  // namespace lume::test
