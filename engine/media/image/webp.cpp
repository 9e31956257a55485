#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "engine/media/image/icc.h"
#include "engine/media/image/image_format.h"

namespace lume::media {
namespace {

class WebpFile {
public:
    explicit WebpFile(std::span<const std::uint8_t> bytes)
        : data_{bytes.data(), bytes.size()}, demuxer_(WebPDemux(&data_), WebPDemuxDelete) {
        if (!demuxer_) throw DecodeError(SkipReason::kTruncated, "WebP");
        if (WebPDemuxGetI(demuxer_.get(), WEBP_FF_FRAME_COUNT) != 1)
            throw DecodeError(SkipReason::kUnsupportedVariant, "animated WebP; save it as a video");
    }

    [[nodiscard]] Size size() const {
        return validate_image_size(WebPDemuxGetI(demuxer_.get(), WEBP_FF_CANVAS_WIDTH),
                                   WebPDemuxGetI(demuxer_.get(), WEBP_FF_CANVAS_HEIGHT));
    }

    /// Returns an empty span if the file has no such chunk.
    [[nodiscard]] std::span<const std::uint8_t> get_chunk(const char* fourcc) const {
        WebPChunkIterator iterator{};
        WebPDemuxGetChunk(demuxer_.get(), fourcc, 1, &iterator);
        return {iterator.chunk.bytes, iterator.chunk.size};
    }

private:
    WebPData data_;
    std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> demuxer_;
};

ImageHeader parse_webp_header(std::span<const std::uint8_t> prefix) {
    const WebpFile file(prefix);
    return {file.size(), decode_exif(file.get_chunk("EXIF"))};
}

Image<Rgb8> decode_webp(std::span<const std::uint8_t> bytes, DecodeHints&& /*hints*/) {
    const WebpFile file(bytes);
    Image<Rgb8> image(file.size());
    if (WebPDecodeRGBInto(bytes.data(), bytes.size(), &image[0].x, image.pixels().size_bytes(), 3 * image.width()) ==
        nullptr) {
        throw DecodeError(SkipReason::kCorrupt, "WebP");
    }
    convert_to_srgb(image, file.get_chunk("ICCP"));
    return image;
}

}  // namespace

const ImageFormat kWebpFormat{.matches_signature =
                                  [](std::span<const std::uint8_t> prefix) {
                                      return has_bytes_at(prefix, 0, "RIFF") && has_bytes_at(prefix, 8, "WEBP");
                                  },
                              .parse_header = parse_webp_header,
                              .decode = decode_webp};

}  // namespace lume::media
