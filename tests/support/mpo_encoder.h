#pragma once

#include <algorithm>
#include <array>

#include "engine/media/image/image_io.h"

namespace lume::test {

/// Encodes two images as JPEGs in one Multi-Picture Object (MPO) file. `second_type` is the MP type code of the second
/// image: 0x020002 for a stereo view, or 0x010001 for a preview.
[[nodiscard]] inline Bytes encode_mpo(const Image<Rgb8>& first, const Image<Rgb8>& second,
                                      std::size_t second_type = 0x020002) {
    constexpr std::size_t kIndexByteCount = 58;
    const Bytes first_jpeg = media::encode_jpeg(first, 95);
    const Bytes second_jpeg = media::encode_jpeg(second, 95);
    // SOI, an APP2 segment header, and the big-endian TIFF header of an IFD with one entry.
    Bytes file{0xFF, 0xD8, 0xFF, 0xE2, 0, kIndexByteCount + 6, 'M', 'P', 'F', 0, 'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1};
    // The MPEntry tag and the end of the IFD, then four words per image: type, size, offset and dependent images.
    const std::array<std::size_t, 12> index_words{0xB0020007,
                                                  32,
                                                  26,
                                                  0,
                                                  0x20020002,
                                                  first_jpeg.size(),
                                                  0,
                                                  0,
                                                  second_type,
                                                  second_jpeg.size(),
                                                  kIndexByteCount + first_jpeg.size() - 2,
                                                  0};
    for (const std::size_t word : index_words) {
        for (const unsigned shift : {24U, 16U, 8U, 0U}) file.push_back(static_cast<std::uint8_t>(word >> shift));
    }
    std::copy(first_jpeg.begin() + 2, first_jpeg.end(), std::back_inserter(file));
    std::ranges::copy(second_jpeg, std::back_inserter(file));
    return file;
}

}  // namespace lume::test
