#include <tiffio.h>

#include <cmath>
#include <format>

#include "engine/media/image/icc.h"
#include "engine/media/image/orientation.h"
#include "tests/engine/media/fixtures.h"

namespace lume {
namespace {

using test::make_test_pattern;
using testing::HasSubstr;

/// Converts sRGB to Adobe RGB with the matrices and transfer functions of the two standards.
Image<Rgb8> convert_to_adobe_rgb(const Image<Rgb8>& image) {
    return map_pixels(image, [](Rgb8 pixel) {
        const auto get_linear = [&](int channel) { return std::pow((pixel[channel] / 255.0 + 0.055) / 1.055, 2.4); };
        const auto encode_gamma = [](double value) { return std::lround(255 * std::pow(value, 256.0 / 563)); };
        return Rgb8(encode_gamma(0.7152 * get_linear(0) + 0.2848 * get_linear(1)), encode_gamma(get_linear(1)),
                    encode_gamma(0.0412 * get_linear(1) + 0.9588 * get_linear(2)));
    });
}

class ImageFormats : public test::FootageTest {
protected:
    /// Writes a 16-bit TIFF captured `minute` minutes after noon at 33.5 degrees south, 70.25 degrees west.
    void write_tiff(const std::string& name, int minute, std::vector<std::uint16_t> samples,
                    const std::function<void(TIFF*)>& set_format_tags) const {
        TIFF* tiff = TIFFOpen((scratch / name).c_str(), "w");
        std::uint64_t exif_offset = 0;
        std::uint64_t gps_offset = 0;
        TIFFCreateEXIFDirectory(tiff);
        TIFFSetField(tiff, EXIFTAG_DATETIMEORIGINAL, std::format("2024:06:21 12:{:02}:00", minute).c_str());
        TIFFSetField(tiff, EXIFTAG_OFFSETTIMEORIGINAL, "-04:00");
        TIFFWriteCustomDirectory(tiff, &exif_offset);
        TIFFFreeDirectory(tiff);
        TIFFCreateGPSDirectory(tiff);
        TIFFSetField(tiff, GPSTAG_LATITUDEREF, "S");
        TIFFSetField(tiff, GPSTAG_LATITUDE, std::array{33.0, 30.0, 0.0}.data());
        TIFFSetField(tiff, GPSTAG_LONGITUDEREF, "W");
        TIFFSetField(tiff, GPSTAG_LONGITUDE, std::array{70.0, 15.0, 0.0}.data());
        TIFFWriteCustomDirectory(tiff, &gps_offset);
        TIFFFreeDirectory(tiff);
        TIFFCreateDirectory(tiff);
        TIFFSetField(tiff, TIFFTAG_EXIFIFD, exif_offset);
        TIFFSetField(tiff, TIFFTAG_GPSIFD, gps_offset);
        TIFFSetField(tiff, TIFFTAG_MAKE, "Canon");
        TIFFSetField(tiff, TIFFTAG_MODEL, "Test");
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, test::kTestPatternSize.width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, test::kTestPatternSize.height);
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, test::kTestPatternSize.height);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        set_format_tags(tiff);
        TIFFWriteEncodedStrip(tiff, 0, samples.data(), std::ssize(samples) * 2);
        TIFFClose(tiff);
    }

    /// Writes test pattern `index` as a Bayer mosaic whose colour filters are the sRGB primaries.
    void write_dng(const std::string& name, int index) const {
        const Image<Rgb8> image = make_test_pattern(index);
        std::vector<std::uint16_t> mosaic;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                mosaic.push_back(static_cast<std::uint16_t>(
                    65535 * std::pow((image(x, y)[x % 2 + y % 2] / 255.0 + 0.055) / 1.055, 2.4)));
            }
        }
        write_tiff(name, index, mosaic, [](TIFF* tiff) {
            TIFFSetField(tiff, TIFFTAG_DNGVERSION, "\1\4\0\0");
            TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CFA);
            TIFFSetField(tiff, TIFFTAG_CFAREPEATPATTERNDIM, std::array<std::uint16_t, 2>{2, 2}.data());
            TIFFSetField(tiff, TIFFTAG_CFAPATTERN, 4, "\0\1\1\2");
            constexpr std::array<float, 9> kSrgbFromXyz{3.2406F, -1.5372F, -0.4986F, -0.9689F, 1.8758F,
                                                        0.0415F, 0.0557F,  -0.204F,  1.057F};
            TIFFSetField(tiff, TIFFTAG_COLORMATRIX1, 9, kSrgbFromXyz.data());
            TIFFSetField(tiff, TIFFTAG_ASSHOTNEUTRAL, 3, std::array{1.0F, 1.0F, 1.0F}.data());
        });
    }

    void expect_tiff_capture() const {
        const media::CaptureMetadata& capture = frames.at(1).capture;
        EXPECT_EQ(capture.clock_seconds, test::kSolsticeNoonUnixSeconds + 60);
        EXPECT_EQ(capture.utc_offset_seconds, -4 * 3600);
        EXPECT_EQ(capture.location.value().latitude_degrees, -33.5);
        EXPECT_EQ(capture.location.value().longitude_degrees, -70.5);
    }
};

TEST_F(ImageFormats, DecodesEachBitDepthAndChannelLayout) {
    write_source_frames(4);
    const std::vector<std::string> outputs{"-pix_fmt rgb48be a/%d.png",
                                           "-pix_fmt rgba b/%d.png",
                                           "-pix_fmt rgba64be -flags +ildct c/%d.png",
                                           "-pix_fmt rgb24 d/%d.tif",
                                           "-pix_fmt rgba64le -compression_algo lzw e/%d.tif",
                                           "-c:v libwebp -lossless 1 f/%d.webp"};
    std::string output_arguments;
    for (const std::string& output : outputs) {
        std::filesystem::create_directory(scratch / output.substr(output.find('/') - 1, 1));
        output_arguments += ' ' + output;
    }
    run_ffmpeg("-i source/%02d.png" + output_arguments);
    for (const auto& directory : std::filesystem::directory_iterator(scratch.path())) {
        SCOPED_TRACE(directory);
        read_footage(directory.path());
        expect_test_patterns(4, 0.7);
        const Bytes bytes = read_file(directory.path() / frames.at(0).capture.name);
        EXPECT_NE(
            test::get_error_message([&] { return media::decode_image(std::span(bytes).first(bytes.size() / 2)); }), "");
    }
}

TEST_F(ImageFormats, DecodesGreyscale) {
    write_source_frames(1);
    run_ffmpeg("-i source/00.png -pix_fmt gray16be a.png -pix_fmt ya8 b.png -pix_fmt gray16le c.tif");
    for (const char* name : {"a.png", "b.png", "c.tif"}) {
        EXPECT_LT(test::compute_mean_difference(Image<Rgb8>({1, 1}, media::read_image(scratch / name)(48, 32)),
                                                Image<Rgb8>({1, 1}, Rgb8(20))),
                  1.1)
            << name;
    }
}

TEST_F(ImageFormats, ConvertsAdobeRgbByProfileOrByTag) {
    ASSERT_GT(test::compute_mean_difference(convert_to_adobe_rgb(make_test_pattern(0)), make_test_pattern(0)), 4);
    for (int i = 0; i < 4; ++i) {
        write_image(std::format("camera/_MG_{}.JPG", i), convert_to_adobe_rgb(make_test_pattern(i)),
                    {.is_adobe_rgb = true});
        std::vector<std::uint16_t> samples;
        const Image<Rgb8> adobe_image = convert_to_adobe_rgb(make_test_pattern(i));
        for (const Rgb8 pixel : adobe_image.pixels()) {
            for (int channel = 0; channel < 3; ++channel)
                samples.push_back(static_cast<std::uint16_t>(257 * pixel[channel]));
        }
        write_tiff(std::format("{}.tif", i), i, samples, [](TIFF* tiff) {
            TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
            TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 3);
            TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(media::get_adobe_rgb_profile().size()),
                         media::get_adobe_rgb_profile().data());
        });
    }
    read_footage("camera");
    expect_test_patterns(4);
    read_footage();
    expect_test_patterns(4, 1);
    expect_tiff_capture();
}

TEST_F(ImageFormats, DecodesRawUnlessJpegVersionsExist) {
    for (int i = 0; i < 4; ++i) write_dng(std::format("{}.dng", i), i);
    read_footage();
    expect_test_patterns(4, 2.5);
    expect_tiff_capture();
    for (int i = 0; i < 4; ++i) write_image(std::format("{}.jpg", i), make_test_pattern(i));
    read_footage();
    expect_test_patterns(4);
    EXPECT_THAT(skipped_files, testing::AllOf(testing::SizeIs(4), testing::Each(HasSubstr("RAW version"))));
}

TEST_F(ImageFormats, PreservesAlphaAndScalarValues) {
    const auto decal = map_pixels(make_test_pattern(0), [](Rgb8 pixel) { return Rgba8(pixel, pixel.r); });
    write_file(scratch / "decal.png", media::encode_png(decal));
    EXPECT_TRUE(media::read_image_with_alpha(scratch / "decal.png") == decal);

    const auto depth = map_pixels(make_test_pattern(0),
                                  [](Rgb8 pixel) { return static_cast<std::uint16_t>(pixel.r * 256 + pixel.g); });
    const auto expected = map_pixels(depth, [](std::uint16_t value) { return static_cast<float>(value); });
    for (const Bytes& bytes : {media::encode_png(depth), media::encode_pfm(expected)}) {
        write_file(scratch / "depth", bytes);
        EXPECT_TRUE(media::read_scalar_image(scratch / "depth") == expected);
        write_file(scratch / "depth", std::span(bytes).first(100));
        EXPECT_THAT(test::get_error_message([&] { return media::read_scalar_image(scratch / "depth"); }),
                    HasSubstr("truncated"));
    }
}

TEST(EmbeddedJpeg, IsRejectedAboveMaxSize) {
    const Bytes jpeg = media::encode_jpeg(make_test_pattern(0), 95);
    EXPECT_LT(test::compute_mean_difference(media::decode_jpeg(jpeg, test::kTestPatternSize), make_test_pattern(0)), 2);
    EXPECT_THAT(test::get_error_message([&] { return media::decode_jpeg(jpeg, {96, 63}); }), HasSubstr("wrong size"));
}

TEST(Orientation, MatchesTheTiffSpecification) {
    Image<int> stored({3, 2});
    for (int i = 0; i < 6; ++i) stored[i] = i;
    // The first two displayed pixels for each orientation.
    constexpr std::array<std::pair<int, int>, 8> kExpectedFirstPixels{
        {{0, 1}, {2, 1}, {5, 4}, {3, 4}, {0, 3}, {3, 0}, {5, 2}, {2, 5}}};
    for (int tag = 1; tag <= 8; ++tag)
        EXPECT_EQ(std::pair(media::apply_orientation(stored, tag)[0], media::apply_orientation(stored, tag)[1]),
                  kExpectedFirstPixels[tag - 1]);
}

TEST(Resampling, AveragesAreasAndPreservesConstantColour) {
    Image<Rgb8> stripes({3, 1});
    stripes[1] = Rgb8(90, 30, 255);
    EXPECT_EQ(media::resample_image(stripes, {2, 1})[1], Rgb8(30, 10, 85));
    for (const Size size : {Size{1, 1}, {7, 50}, {301, 3}}) {
        EXPECT_TRUE(media::resample_image(Image<Rgb8>({37, 11}, Rgb8(1, 128, 255)), size) ==
                    Image<Rgb8>(size, Rgb8(1, 128, 255)));
    }
}

}  // namespace
}  // namespace lume
