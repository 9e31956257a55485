#include "engine/media/video/frame_conversion.h"

#include <algorithm>
#include <bit>

#include "engine/core/error.h"
#include "engine/media/video/wide_gamut.h"

namespace lume::media {
namespace {

const AVPixFmtDescriptor& get_pixel_descriptor(const AVFrame& frame) {
    const auto* descriptor = LUME_AV(kUtil, av_pix_fmt_desc_get)(static_cast<AVPixelFormat>(frame.format));
    if (descriptor == nullptr) throw Error("a video frame of unknown format");
    return *descriptor;
}

bool is_planar_yuv(const AVPixFmtDescriptor& descriptor) {
    const bool is_foreign_endian =
        ((descriptor.flags & AV_PIX_FMT_FLAG_BE) != 0) != (std::endian::native == std::endian::big);
    return descriptor.nb_components >= 3 && (descriptor.flags & AV_PIX_FMT_FLAG_RGB) == 0 &&
           descriptor.comp[2].plane == 2 && descriptor.log2_chroma_w <= 1 && descriptor.log2_chroma_h <= 1 &&
           (descriptor.comp[0].depth == 8 || !is_foreign_endian);
}

YuvCoding get_yuv_coding(const AVFrame& frame) {
    YuvCoding coding{.is_full_range = frame.color_range == AVCOL_RANGE_JPEG,
                     .bit_depth = get_pixel_descriptor(frame).comp[0].depth};
    const AVColorSpace matrix = frame.colorspace;
    // As in video players, an unspecified matrix is BT.709 for HD and BT.601 otherwise.
    const bool is_standard_definition =
        frame.width < 1280 && frame.height <= 576 && frame.color_primaries != AVCOL_PRI_BT709;
    if (matrix == AVCOL_SPC_BT2020_NCL || matrix == AVCOL_SPC_BT2020_CL) {
        coding.red_weight = 0.2627F;
        coding.blue_weight = 0.0593F;
    } else if (matrix == AVCOL_SPC_BT470BG || matrix == AVCOL_SPC_SMPTE170M || matrix == AVCOL_SPC_FCC ||
               (matrix == AVCOL_SPC_UNSPECIFIED && is_standard_definition)) {
        coding.red_weight = 0.299F;
        coding.blue_weight = 0.114F;
    }
    return coding;
}

AvPtr<AVFrame> convert_pixel_format(const AVFrame& frame, AVPixelFormat format) {
    const AvPtr<SwsContext> scaler(LUME_AV(kScale, sws_getContext)(
        frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), frame.width, frame.height, format,
        SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, nullptr, nullptr, nullptr));
    if (!scaler) throw Error("cannot convert video frames of format {}", get_pixel_descriptor(frame).name);
    AvPtr<AVFrame> result = allocate_av_frame(frame.width, frame.height, format);
    LUME_AV(kScale, sws_scale)
    (scaler.get(), frame.data, frame.linesize, 0, frame.height, result->data, result->linesize);
    check_av_status(LUME_AV(kUtil, av_frame_copy_props)(result.get(), &frame), "cannot allocate a video frame");
    return result;
}

Image<Rgb8> convert_planar_frame(const AVFrame& frame, Image<Rgb8> reusable_buffer = {}) {
    const TransferFunction transfer = frame.color_trc == AVCOL_TRC_ARIB_STD_B67 ? TransferFunction::kHybridLogGamma
                                      : frame.color_trc == AVCOL_TRC_SMPTE2084  ? TransferFunction::kPerceptualQuantiser
                                                                                : TransferFunction::kStandard;
    const ColourPrimaries primaries = frame.color_primaries == AVCOL_PRI_BT2020     ? ColourPrimaries::kBt2020
                                      : frame.color_primaries == AVCOL_PRI_SMPTE432 ? ColourPrimaries::kDisplayP3
                                                                                    : ColourPrimaries::kBt709;
    if (transfer == TransferFunction::kStandard && primaries == ColourPrimaries::kBt709)
        return convert_yuv_to_rgb(get_yuv_planes(frame), std::move(reusable_buffer));
    return convert_wide_gamut_to_srgb(convert_yuv_to_rgb16(get_yuv_planes(frame)), transfer, primaries);
}

}  // namespace

Image<Rgb8> convert_av_frame(const AVFrame& frame, Image<Rgb8> reusable_buffer) {
    const AVPixFmtDescriptor& descriptor = get_pixel_descriptor(frame);
    if (is_planar_yuv(descriptor)) return convert_planar_frame(frame, std::move(reusable_buffer));
    if (descriptor.nb_components >= 3 && (descriptor.flags & AV_PIX_FMT_FLAG_RGB) == 0) {
        // YUVJ411P implies full range, which swscale would compress unless the target is a YUVJ format too.
        return convert_planar_frame(*convert_pixel_format(
            frame, frame.format == AV_PIX_FMT_YUVJ411P ? AV_PIX_FMT_YUVJ444P : AV_PIX_FMT_YUV444P12));
    }
    const AvPtr<AVFrame> rgb = convert_pixel_format(frame, AV_PIX_FMT_RGB24);
    Image<Rgb8> image({frame.width, frame.height});
    for (int y = 0; y < frame.height; ++y) {
        std::copy_n(rgb->data[0] + y * rgb->linesize[0], frame.width * 3, &image(0, y).x);
    }
    return image;
}

YuvPlanes get_yuv_planes(const AVFrame& frame) {
    const AVPixFmtDescriptor& descriptor = get_pixel_descriptor(frame);
    return {.size = {frame.width, frame.height},
            .data = {frame.data[0], frame.data[1], frame.data[2]},
            .stride_bytes = {frame.linesize[0], frame.linesize[1], frame.linesize[2]},
            .has_half_width_chroma = descriptor.log2_chroma_w == 1,
            .has_half_height_chroma = descriptor.log2_chroma_h == 1,
            .has_centred_chroma = frame.chroma_location == AVCHROMA_LOC_CENTER,
            .coding = get_yuv_coding(frame)};
}

}  // namespace lume::media
