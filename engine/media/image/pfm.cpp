#include <algorithm>
#include <array>
#include <bit>
#include <format>
#include <sstream>

#include "engine/core/error.h"
#include "engine/media/image/image_format.h"
#include "engine/media/image/image_io.h"

namespace lume::media {
namespace {

constexpr bool kIsHostLittleEndian = std::endian::native == std::endian::little;

// PFM stores rows from the bottom. A negative scale in the header means little-endian samples.
template <typename Pixel>
Bytes encode_pfm_pixels(const Image<Pixel>& image, std::string_view magic) {
    const auto header =
        std::format("{}\n{} {}\n{}\n", magic, image.width(), image.height(), kIsHostLittleEndian ? "-1" : "1");
    Bytes bytes(header.begin(), header.end());
    for (int y = image.height() - 1; y >= 0; --y) {
        const auto* row = reinterpret_cast<const std::uint8_t*>(image.row(y).data());
        bytes.insert(bytes.end(), row, row + image.row(y).size_bytes());
    }
    return bytes;
}

}  // namespace

Bytes encode_pfm(const Image<float>& image) {
    return encode_pfm_pixels(image, "Pf");
}

Bytes encode_pfm(const Image<glm::vec3>& image) {
    return encode_pfm_pixels(image, "PF");
}

Image<float> decode_pfm(std::span<const std::uint8_t> bytes) {
    constexpr std::size_t kMaxHeaderBytes = 128;
    const auto prefix = bytes.first(std::min(bytes.size(), kMaxHeaderBytes));
    std::istringstream header(std::string(prefix.begin(), prefix.end()));
    std::string magic;
    int width = 0;
    int height = 0;
    double scale = 0;
    if (!(header >> magic >> width >> height >> scale).ignore().good())
        throw DecodeError(SkipReason::kCorrupt, "PFM (invalid header)");
    const Size size = validate_image_size(width, height);
    const std::size_t pixel_bytes = (has_bytes_at(bytes, 0, "PF") ? 3 : 1) * sizeof(float);
    const auto pixel_data = bytes.subspan(header.tellg());
    if (pixel_data.size() < size.area() * pixel_bytes) throw DecodeError(SkipReason::kTruncated, "PFM");
    Image<float> image(size);
    for (std::size_t i = 0; i < size.area(); ++i) {
        std::array<std::uint8_t, 4> sample_bytes{};
        std::ranges::copy(pixel_data.subspan(i * pixel_bytes, 4), sample_bytes.begin());
        if ((scale < 0) != kIsHostLittleEndian) std::ranges::reverse(sample_bytes);
        image(static_cast<int>(i % width), height - 1 - static_cast<int>(i / width)) =
            std::bit_cast<float>(sample_bytes);
    }
    return image;
}

}  // namespace lume::media
