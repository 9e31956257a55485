#include "engine/media/image/icc.h"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <type_traits>

#include "engine/core/files.h"

namespace lume::media {
namespace {

using IccTransform = std::shared_ptr<std::remove_pointer_t<cmsHTRANSFORM>>;
using IccProfile = std::unique_ptr<std::remove_pointer_t<cmsHPROFILE>, decltype(&cmsCloseProfile)>;

/// Tests `transform` on a 6x6x6 lattice of colours.
template <typename Pixel>
bool differs_from_identity(const IccTransform& transform) {
    for (int index = 0; index < 6 * 6 * 6; ++index) {
        const Rgb8 colour(index % 6 * 51, index / 6 % 6 * 51, index / 36 * 51);
        const Pixel source(glm::ivec3(colour) * (sizeof(Pixel) == sizeof(Rgb8) ? 1 : 257));
        Rgb8 result;
        cmsDoTransform(transform.get(), &source, &result, 1);
        // sRGB profiles round their primaries differently, which moves a channel at zero by a few 8-bit levels.
        for (int channel = 0; channel < 3; ++channel) {
            if (std::abs(colour[channel] - result[channel]) > (colour[channel] == 0 ? 6 : 1)) return true;
        }
    }
    return false;
}

/// Returns null if no conversion is possible or needed.
template <typename Pixel>
IccTransform create_srgb_transform(std::span<const std::uint8_t> profile) {
    const IccProfile source(cmsOpenProfileFromMem(profile.data(), static_cast<cmsUInt32Number>(profile.size())),
                            cmsCloseProfile);
    if (!source || cmsGetColorSpace(source.get()) != cmsSigRgbData) return {};
    const IccProfile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    cmsHTRANSFORM handle = cmsCreateTransform(source.get(), sizeof(Pixel) == sizeof(Rgb8) ? TYPE_RGB_8 : TYPE_RGB_16,
                                              srgb.get(), TYPE_RGB_8, INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOCACHE);
    if (handle == nullptr) return {};
    const IccTransform transform(handle, cmsDeleteTransform);
    return differs_from_identity<Pixel>(transform) ? transform : nullptr;
}

/// Caches the latest transform: all frames of a sequence have one profile, and creating a transform takes milliseconds.
template <typename Pixel>
IccTransform get_cached_transform(std::span<const std::uint8_t> profile) {
    static std::mutex mutex;
    static Bytes cached_profile;
    static IccTransform cached_transform;
    const std::scoped_lock lock(mutex);
    if (!std::ranges::equal(profile, cached_profile)) {
        cached_transform = create_srgb_transform<Pixel>(profile);
        cached_profile.assign(profile.begin(), profile.end());
    }
    return cached_transform;
}

}  // namespace

void convert_to_srgb(Image<Rgb8>& image, std::span<const std::uint8_t> profile) {
    if (profile.empty()) return;
    if (const IccTransform transform = get_cached_transform<Rgb8>(profile)) {
        cmsDoTransform(transform.get(), &image[0], &image[0], static_cast<cmsUInt32Number>(image.size().area()));
    }
}

Image<Rgb8> convert_to_srgb8(const Image<Rgb16>& image, std::span<const std::uint8_t> profile) {
    const IccTransform transform = get_cached_transform<Rgb16>(profile);
    if (!transform) return map_pixels(image, [](Rgb16 pixel) { return Rgb8((glm::ivec3(pixel) + 128) / 257); });
    Image<Rgb8> result(image.size());
    cmsDoTransform(transform.get(), &image[0], &result[0], static_cast<cmsUInt32Number>(image.size().area()));
    return result;
}

std::span<const std::uint8_t> get_adobe_rgb_profile() {
    static const Bytes encoded_profile = [] {
        const cmsCIExyY white{0.3127, 0.3290, 1};
        const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
        cmsToneCurve* curve = cmsBuildGamma(nullptr, 563.0 / 256);
        const IccProfile profile(cmsCreateRGBProfile(&white, &primaries, std::array{curve, curve, curve}.data()),
                                 cmsCloseProfile);
        cmsFreeToneCurve(curve);
        cmsUInt32Number size = 0;
        cmsSaveProfileToMem(profile.get(), nullptr, &size);
        Bytes bytes(size);
        cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
        return bytes;
    }();
    return encoded_profile;
}

}  // namespace lume::media
