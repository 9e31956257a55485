#include <gmock/gmock.h>

#include "analysis/synthetic/timelapse.h"
#include "engine/media/image/image_io.h"
#include "tests/support/test_process.h"

namespace lume::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(FactorCommand, WritesASceneThatInfoAndExportRead) {
    const ScratchDirectory scratch;
    synthetic::SyntheticTimelapse({.frames_per_day = 30}).write_jpegs(scratch / "square");
    const ProcessResult result =
        run_program({"factor", "square/", "--report", "report.html", "--location", "-33.5,11.5"},
                    "cd '" + scratch.path().string() + "'");
    ASSERT_EQ(result.exit_status, 0) << result.standard_error;
    EXPECT_THAT(result.standard_error, HasSubstr("square.lume: 30 frames of 160x96 used"));
    EXPECT_THAT(read_text(scratch / "report.html"), HasSubstr("Shift map"));
    EXPECT_THAT(
        run_program({"info", scratch / "square.lume", "--json"}).standard_output,
        AllOf(HasSubstr("\"kind\": \"timelapse\""), HasSubstr("\"frames\": 30"), HasSubstr("\"latitude\": -33.5")));

    ASSERT_EQ(run_program({"export", scratch / "square.lume", "-o", scratch / "layers"}).exit_status, 0);
    const Image<float> sky_mask = media::read_scalar_image(scratch / "layers/sky-mask.png");
    EXPECT_EQ(sky_mask(40, 2), 255);
    EXPECT_EQ(sky_mask(40, 90), 0);
    EXPECT_TRUE(media::read_scalar_image(scratch / "layers/shift.pfm").size() == sky_mask.size());
    EXPECT_EQ(std::ranges::count(read_text(scratch / "layers/curves.csv"), '\n'), 31);
}

TEST(FactorCommand, InvalidInputPrintsOneLineAndPreservesTheExistingScene) {
    const ScratchDirectory scratch;
    synthetic::SyntheticTimelapse({.frames_per_day = 3}).write_jpegs(scratch / "short");
    write_file(scratch / "a.lume", "earlier");
    const auto expect_failure = [&](const std::string& input, const std::string& output,
                                    const std::string& expected_text) {
        const ProcessResult result = run_program({"factor", scratch / input, "-o", scratch / output, "--force"});
        EXPECT_EQ(result.exit_status, 1);
        EXPECT_THAT(result.standard_error, HasSubstr(expected_text));
        EXPECT_EQ(std::ranges::count(result.standard_error, '\n'), 1);
        EXPECT_EQ(read_text(scratch / "a.lume"), "earlier");
    };
    expect_failure("missing", "a.lume", "missing");
    expect_failure("short", "a.lume", "too few frames: 3");
    expect_failure("short", "a.lume/b.lume", "cannot write");
    EXPECT_EQ(run_program({"factor"}).exit_status, 2);
}

}  // namespace
}  // namespace lume::test
