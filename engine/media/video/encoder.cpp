#include "engine/media/video/encoder.h"

#include "engine/core/error.h"

namespace lume::media {

AvPtr<AVCodecContext> create_encoder(const char* codec_name, Size size, AVPixelFormat format) {
    const AVCodec* codec = LUME_AV(kCodec, avcodec_find_encoder_by_name)(codec_name);
    if (codec == nullptr) throw Error("FFmpeg was built without {}; install a build that has it", codec_name);
    auto encoder = make_av_ptr(LUME_AV(kCodec, avcodec_alloc_context3)(codec));
    encoder->width = size.width;
    encoder->height = size.height;
    encoder->sample_aspect_ratio = {1, 1};
    encoder->pix_fmt = format;
    encoder->colorspace = AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_BT709;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->chroma_sample_location = AVCHROMA_LOC_CENTER;
    return encoder;
}

void set_encoder_option(AVCodecContext& encoder, const char* key, const std::string& value) {
    check_av_status(LUME_AV(kUtil, av_opt_set)(encoder.priv_data, key, value.c_str(), 0),
                    "cannot set up the video encoder");
}

AvPtr<AVFrame> allocate_encoder_frame(const AVCodecContext& encoder, std::int64_t frame_index) {
    AvPtr<AVFrame> frame = allocate_av_frame(encoder.width, encoder.height, encoder.pix_fmt);
    frame->colorspace = encoder.colorspace;
    frame->color_primaries = encoder.color_primaries;
    frame->color_trc = encoder.color_trc;
    frame->color_range = encoder.color_range;
    frame->pts = frame_index;
    return frame;
}

void encode_frame(AVCodecContext& encoder, const AVFrame* frame, const std::function<void(AVPacket&)>& consume_packet) {
    const AvPtr<AVPacket> packet = allocate_av_packet();
    int status = LUME_AV(kCodec, avcodec_send_frame)(&encoder, frame);
    while (status >= 0) {
        status = LUME_AV(kCodec, avcodec_receive_packet)(&encoder, packet.get());
        if (status >= 0) consume_packet(*packet);
    }
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) check_av_status(status, "cannot encode a video frame");
}

}  // namespace lume::media
