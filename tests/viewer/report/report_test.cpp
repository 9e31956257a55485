#include "viewer/report/report.h"

#include <gmock/gmock.h>

#include <string>

#include "analysis/synthetic/timelapse.h"
#include "analysis/timelapse/factor.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {
namespace {

TEST(Report, IsSelfContainedAndEscapesFileNames) {
    const ScratchDirectory directory;
    synthetic::SyntheticTimelapse({}).write_jpegs(directory.path());
    write_file(directory / "<script>&.jpg", "not an image");
    media::FrameSource footage({&directory.path(), 1}, {});
    Progress progress;
    timelapse::FitEvaluation evaluation;
    const scene::TimelapseScene scene = timelapse::factor_footage(footage, {}, progress, &evaluation);

    const std::string page = report::format_report_page(footage, scene, 1000, evaluation);
    EXPECT_THAT(page, testing::HasSubstr("&#60;script&#62;&#38;.jpg"));
    for (const char* forbidden : {"<script", "http:", "https:", ">nan", " nan"})
        EXPECT_EQ(page.find(forbidden), std::string::npos) << forbidden;
}

}  // namespace
}  // namespace lume::test
