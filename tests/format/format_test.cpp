#include <gtest/gtest.h>

#include "engine/media/image/image_io.h"
#include "tests/support/image_comparison.h"
#include "tests/support/test_process.h"

namespace lume::test {
namespace {

/// Renders each stored file of `version` and compares it with its reference image. The files represent users' saved
/// data and are never regenerated: a new format version gets a new directory.
void expect_reference_renders(const std::string& version, const std::vector<std::string>& names) {
    const std::filesystem::path directory = std::filesystem::path(LUME_FORMAT_DIR) / version;
    const ScratchDirectory scratch;
    for (const std::string& name : names) {
        const std::filesystem::path output = scratch / (name + ".png");
        const ProcessResult result = run_program({"render", directory / name, "-o", output});
        ASSERT_EQ(result.exit_status, 0) << result.standard_error;
        EXPECT_LT(compute_mean_difference(media::read_image(output), media::read_image(directory / (name + ".png"))),
                  1.5)
            << name;
    }
}

TEST(FormatVersion1, StoredFilesMatchReferenceRenders) {
    expect_reference_renders("version-1", {"square.lume", "coin.lume", "work.json"});
}

/// work.json was saved on an analysis with twice as many frames, so its time depends on both files' frame IDs.
TEST(FormatVersion2, StoredFilesMatchReferenceRenders) {
    expect_reference_renders("version-2", {"square.lume", "coin.lume", "work.json"});
}

}  // namespace
}  // namespace lume::test
