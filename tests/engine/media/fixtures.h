#pragma once

#include <gmock/gmock.h>

#include "engine/media/image/image_io.h"
#include "engine/media/metadata/exif.h"
#include "engine/media/sequence/frame_source.h"
#include "tests/support/image_comparison.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {

inline constexpr Size kTestPatternSize{96, 64};
/// Friday 21 June 2024.
inline constexpr double kSolsticeNoonUnixSeconds = 1718971200;

/// Returns a smooth, saturated, asymmetric pattern with a central square of grey level 20 + 8 * `index`.
[[nodiscard]] Image<Rgb8> make_test_pattern(int index, Size size = kTestPatternSize);

/// A scratch directory for footage whose frame i is make_test_pattern(i).
class FootageTest : public testing::Test {
protected:
    void write_image(const std::string& name, const Image<Rgb8>& image, const media::Exif& exif = {}) const;
    /// Writes test patterns 0 to `count` - 1 as source/00.png and so on.
    void write_source_frames(int count, Size size = kTestPatternSize) const;
    /// Runs the ffmpeg program in the scratch directory, as an independent encoder.
    void run_ffmpeg(const std::string& arguments) const;

    /// Reads all of `input` into `frames`, `order_description` and `skipped_files`.
    void read_footage(const std::string& input = "", const media::FootageOptions& options = {});
    /// Expects `frames` to be test patterns 0 to `count` - 1, with a mean error below `tolerance` 8-bit levels.
    void expect_test_patterns(int count, double tolerance = 2, Size size = kTestPatternSize) const;

    ScratchDirectory scratch;
    std::vector<media::Frame> frames;
    std::string order_description;
    /// Each as "name: reason".
    std::vector<std::string> skipped_files;
};

}  // namespace lume::test
