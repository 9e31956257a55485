#include "tests/engine/media/fixtures.h"
#include "tests/support/shell.h"

#include <cmath>
#include <format>

namespace lume::test {

Image<Rgb8> make_test_pattern(int index, Size size) {
    Image<Rgb8> image(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const double u = (x + 0.5) / size.width;
            const double v = (y + 0.5) / size.height;
            const bool is_centre = std::abs(u - 0.5) < 1.0 / 6 && std::abs(v - 0.5) < 0.25;
            image(x, y) = is_centre ? Rgb8(glm::ivec3(20 + 8 * index))
                                    : Rgb8(120 + 80 * std::sin(9 * u * u + 2 * v),
                                           120 + 80 * std::sin(14 * u * v + 5 * v * v + 3 * u),
                                           120 + 80 * std::cos(4 * u - 6 * v));
        }
    }
    return image;
}

void FootageTest::write_image(const std::string& name, const Image<Rgb8>& image, const media::Exif& exif) const {
    write_file(scratch / name, name.ends_with(".png") ? media::encode_png(image)
                                                      : media::encode_jpeg(image, 97, media::encode_exif(exif)));
}

void FootageTest::write_source_frames(int count, Size size) const {
    for (int i = 0; i < count; ++i) write_image(std::format("source/{:02}.png", i), make_test_pattern(i, size));
}

void FootageTest::run_ffmpeg(const std::string& arguments) const {
    ASSERT_EQ(run_shell_command(scratch.path(), "ffmpeg -nostdin -v error -y " + arguments), 0) << arguments;
}

void FootageTest::read_footage(const std::string& input, const media::FootageOptions& options) {
    media::FrameSource source(std::array{scratch / input}, options);
    frames.clear();
    for (auto batch = source.read_frames(5); !batch.empty(); batch = source.read_frames(5, std::move(batch))) {
        frames.insert(frames.end(), batch.begin(), batch.end());
    }
    order_description = source.describe_frame_order();
    skipped_files.clear();
    for (const media::SkippedFile& file : source.get_skipped_files())
        skipped_files.push_back(file.name + ": " + media::describe_skip_reason(file));
}

void FootageTest::expect_test_patterns(int count, double tolerance, Size size) const {
    ASSERT_EQ(frames.size(), count) << testing::PrintToString(skipped_files);
    for (int i = 0; i < count; ++i) {
        const Image<Rgb8>& image = frames[i].image;
        ASSERT_LT(compute_mean_difference(image, make_test_pattern(i, size)), tolerance) << frames[i].capture.name;
        const Rgb8 centre = image(size.width / 2, size.height / 2);
        ASSERT_NEAR(centre.g, 20 + 8 * i, std::max(3.0, tolerance)) << frames[i].capture.name;
    }
}

}  // namespace lume::test
