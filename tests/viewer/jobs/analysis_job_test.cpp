#include "viewer/jobs/analysis_job.h"

#include <gmock/gmock.h>

#include <span>

#include "analysis/synthetic/stereo_coin.h"
#include "analysis/synthetic/timelapse.h"
#include "tests/support/scratch_directory.h"
#include "viewer/jobs/timelapse_preview.h"
#include "viewer/project/origin/footage_origin.h"

namespace lume::test {
namespace {

using testing::HasSubstr;

class AnalysisJobTest : public testing::Test {
protected:
    AnalysisJobTest() {
        synthetic::SyntheticTimelapse({.size = {96, 64}, .frames_per_day = 24}).write_jpegs(timelapse_directory);
        synthetic::write_coin_jpegs(synthetic::render_coin_frames({.size = {96, 72}, .frame_count = 2}),
                                    stereo_directory);
    }

    ScratchDirectory scratch;
    const std::filesystem::path timelapse_directory = scratch / "square";
    const std::filesystem::path stereo_directory = scratch / "coin";
    Progress progress;
};

TEST_F(AnalysisJobTest, OnlyASingleStereoCaptureSelectsShapeTime) {
    EXPECT_EQ(jobs::get_command_name(jobs::make_analysis_job({timelapse_directory})), "factor");
    EXPECT_EQ(jobs::get_command_name(jobs::make_analysis_job({stereo_directory})), "shape");
    EXPECT_EQ(jobs::get_command_name(jobs::make_analysis_job({stereo_directory, timelapse_directory})), "factor");
}

TEST_F(AnalysisJobTest, EachKindSavesASceneWithTheJobsFingerprint) {
    for (const auto& [input, expected_summary] :
         {std::pair(timelapse_directory, "24 frames of 96x64"), std::pair(stereo_directory, "2 layers of 96x72")}) {
        jobs::AnalysisJob job = jobs::make_analysis_job({input});
        job.output_path = scratch / "result.lume";
        const jobs::AnalysisResult result = jobs::run_analysis_job(job, progress);
        EXPECT_EQ(result.scene_path, job.output_path);
        EXPECT_THAT(result.summary, HasSubstr(expected_summary));
        EXPECT_TRUE(project::is_scene_of_footage(result.scene_path, jobs::compute_job_fingerprint(job)));
    }
}

TEST_F(AnalysisJobTest, AnInvalidReportPathIsRejectedBeforeTheAnalysis) {
    const auto get_job_error = [&](const std::filesystem::path& input, const std::filesystem::path& report_path) {
        jobs::AnalysisJob job = jobs::make_analysis_job({input});
        job.output_path = scratch / "result.lume";
        job.report_path = report_path;
        return get_error_message([&] { return jobs::run_analysis_job(job, progress); });
    };
    EXPECT_THAT(get_job_error(timelapse_directory, scratch / "result.lume"), HasSubstr("different names"));
    EXPECT_THAT(get_job_error(stereo_directory, scratch / "report.html"), HasSubstr("only a time-lapse"));
    EXPECT_EQ(progress.get_snapshot().fraction, 0);
    EXPECT_FALSE(exists(scratch / "result.lume"));
}

TEST_F(AnalysisJobTest, APreviewIsDownsampledAndHasTheFootagesFingerprint) {
    const std::span inputs(&timelapse_directory, 1);
    const media::FrameSource footage(inputs, {});
    EXPECT_FALSE(jobs::needs_preview(footage));
    EXPECT_TRUE(jobs::needs_preview(footage, {.max_fast_pixel_count = 1000}));

    const auto preview = jobs::try_analyse_preview(inputs, progress, {.frame_count = 12, .max_side_pixels = 48});
    ASSERT_TRUE(preview);
    EXPECT_EQ(preview->size().width, 48);
    EXPECT_NEAR(preview->frame_count(), 12, 1);
    EXPECT_EQ(preview->origin.fingerprint, project::compute_fingerprint(footage));
    EXPECT_EQ(std::ssize(preview->origin.frame_ids), preview->frame_count());
    // Too few frames to factor.
    EXPECT_FALSE(jobs::try_analyse_preview(inputs, progress, {.frame_count = 3}));
}

}  // namespace
}  // namespace lume::test
