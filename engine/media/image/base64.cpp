#include "engine/media/image/base64.h"

#include <vector>

#include "engine/media/video/ffmpeg.h"

extern "C" {
#include <libavutil/base64.h>
}

namespace lume::media {

std::string encode_base64(std::span<const std::uint8_t> bytes) {
    std::vector<char> text(AV_BASE64_SIZE(bytes.size()));
    return LUME_AV(kUtil, av_base64_encode)(text.data(), static_cast<int>(text.size()), bytes.data(),
                                            static_cast<int>(bytes.size()));
}

}  // namespace lume::media
