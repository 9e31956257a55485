#include <cstdio>
// jpeglib.h needs FILE.
#include <jpeglib.h>
// jerror.h numbers its messages by the version that jpeglib.h defines.
#include <jerror.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <memory>

#include "engine/core/error.h"
#include "engine/media/image/icc.h"
#include "engine/media/image/image_format.h"
#include "engine/media/image/image_io.h"

namespace lume::media {
namespace {

[[noreturn]] void throw_jpeg_error(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    codec->err->format_message(codec, message.data());
    throw DecodeError(SkipReason::kCorrupt, std::format("JPEG ({})", message.data()));
}

/// libjpeg reports missing scan data as a warning and substitutes grey. Warnings about extraneous bytes or a missing
/// end marker are ignored, since no pixels are lost.
void throw_on_data_loss(j_common_ptr codec, int message_level) {
    const int code = codec->err->msg_code;
    if (message_level >= 0 || codec->is_decompressor == 0) return;
    const bool is_progressive = reinterpret_cast<j_decompress_ptr>(codec)->progressive_mode != 0;
    if (code == JWRN_HIT_MARKER || (code == JWRN_JPEG_EOF && is_progressive))
        throw DecodeError(SkipReason::kTruncated, "JPEG");
    if (code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) throw_jpeg_error(codec);
}

/// Owns a libjpeg compression or decompression state whose errors throw.
template <typename Info>
struct JpegCodec {
    JpegCodec() {
        info.err = jpeg_std_error(&error_manager);
        error_manager.error_exit = throw_jpeg_error;
        error_manager.emit_message = throw_on_data_loss;
    }
    ~JpegCodec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&info)); }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;

    jpeg_error_mgr error_manager{};
    Info info{};
};

ImageHeader read_jpeg_header(jpeg_decompress_struct& info, std::span<const std::uint8_t> bytes) {
    jpeg_create_decompress(&info);
    jpeg_mem_src(&info, bytes.data(), bytes.size());
    jpeg_save_markers(&info, JPEG_APP0 + 1, 0xFFFF);
    jpeg_save_markers(&info, JPEG_APP0 + 2, 0xFFFF);
    jpeg_read_header(&info, TRUE);
    ImageHeader header{validate_image_size(info.image_width, info.image_height)};
    for (auto* marker = info.marker_list; marker != nullptr; marker = marker->next) {
        const std::span block(marker->data, marker->data_length);
        if (!has_bytes_at(block, 0, "Exif")) continue;
        header.exif = decode_exif(block);
        break;
    }
    return header;
}

Image<Rgb8> decode_scaled_jpeg(std::span<const std::uint8_t> bytes, DecodeHints&& hints) {
    JpegCodec<jpeg_decompress_struct> codec;
    auto& info = codec.info;
    const ImageHeader header = read_jpeg_header(info, bytes);
    if (info.num_components == 4) throw DecodeError(SkipReason::kUnsupportedVariant, "CMYK JPEG; save it as RGB");
    info.out_color_space = JCS_RGB;
    // libjpeg-turbo has SIMD code only for power-of-two scale factors.
    const int long_side = std::max(header.size.width, header.size.height);
    for (int divisor = 2; divisor <= 8 && long_side / divisor >= hints.min_long_side; divisor *= 2)
        info.scale_denom = divisor;
    jpeg_start_decompress(&info);

    const Size size{static_cast<int>(info.output_width), static_cast<int>(info.output_height)};
    Image<Rgb8> image = hints.reusable_buffer.size() == size ? std::move(hints.reusable_buffer) : Image<Rgb8>(size);
    std::vector<JSAMPROW> rows(image.height());
    for (int y = 0; y < image.height(); ++y) rows[y] = &image(0, y).x;
    while (info.output_scanline < info.output_height) {
        jpeg_read_scanlines(&info, &rows[info.output_scanline], info.output_height - info.output_scanline);
    }
    // A memory card that lost power pads the file with zeros. They decode without error, but no marker follows them.
    const std::span unread_bytes(info.src->next_input_byte, info.src->bytes_in_buffer);
    constexpr std::size_t kMaxPaddingBytes = 64;
    if (info.unread_marker == 0 && unread_bytes.size() > kMaxPaddingBytes &&
        std::ranges::count(unread_bytes, 0) == std::ssize(unread_bytes) && jpeg_has_multiple_scans(&info) == 0) {
        throw DecodeError(SkipReason::kTruncated, "JPEG");
    }
    JOCTET* profile = nullptr;
    unsigned profile_size = 0;
    jpeg_read_icc_profile(&info, &profile, &profile_size);
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(profile, std::free);
    convert_to_srgb(image, profile_size == 0 && header.exif.is_adobe_rgb ? get_adobe_rgb_profile()
                                                                         : std::span(profile, profile_size));
    return image;
}

}  // namespace

const ImageFormat kJpegFormat{
    .matches_signature = [](std::span<const std::uint8_t> prefix) { return has_bytes_at(prefix, 0, "\xFF\xD8\xFF"); },
    .parse_header =
        [](std::span<const std::uint8_t> prefix) {
            JpegCodec<jpeg_decompress_struct> codec;
            return read_jpeg_header(codec.info, prefix);
        },
    .decode = decode_scaled_jpeg};

Image<Rgb8> decode_jpeg(std::span<const std::uint8_t> bytes, Size max_size) {
    const Size size = kJpegFormat.parse_header(bytes).size;
    if (size.width > max_size.width || size.height > max_size.height)
        throw DecodeError(SkipReason::kCorrupt, std::format("JPEG (wrong size: {}x{} exceeds {}x{})", size.width,
                                                            size.height, max_size.width, max_size.height));
    return decode_scaled_jpeg(bytes, {});
}

Bytes encode_jpeg(const Image<Rgb8>& image, int quality, std::span<const std::uint8_t> exif) {
    JpegCodec<jpeg_compress_struct> codec;
    auto& info = codec.info;
    jpeg_create_compress(&info);
    std::uint8_t* buffer = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&info, &buffer, &size);
    info.image_width = image.width();
    info.image_height = image.height();
    info.input_components = 3;
    info.in_color_space = JCS_RGB;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, quality, TRUE);
    // At high quality, chroma subsampling would be the dominant error.
    constexpr int kMinFullChromaQuality = 90;
    if (quality >= kMinFullChromaQuality) info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&info, TRUE);
    if (!exif.empty()) jpeg_write_marker(&info, JPEG_APP0 + 1, exif.data(), static_cast<unsigned>(exif.size()));
    for (int y = 0; y < image.height(); ++y) {
        auto* row = const_cast<JSAMPLE*>(&image(0, y).x);
        jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
    const std::unique_ptr<std::uint8_t, decltype(&std::free)> owner(buffer, std::free);
    return {buffer, buffer + size};
}

}  // namespace lume::media
