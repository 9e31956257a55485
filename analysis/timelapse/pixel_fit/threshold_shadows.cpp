#include "analysis/timelapse/pixel_fit/threshold_shadows.h"

#include <cstdint>
#include <opencv2/imgproc.hpp>
#include <utility>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {

TileVisibility threshold_shadows(const Tile& tile, const TileProfiles& profiles,
                                 const ShadowThresholdOptions& options) {
    const auto get_intensity = [&](int bin, int slot) { return average_channels(profiles.get_colour(bin, slot)); };
    PerSlot<float> thresholds{};
    for (int slot = 0; slot < kTilePixels; ++slot) {
        std::vector<float> profile(profiles.bin_count());
        for (int bin = 0; bin < profiles.bin_count(); ++bin) profile[bin] = get_intensity(bin, slot);
        thresholds[slot] =
            options.threshold_factor * math::compute_quantile(std::move(profile), options.shadow_quantile);
    }
    TileVisibility visibility(profiles.bin_count());
    Image<std::uint8_t> binary({kTileSide, kTileSide});
    for (int bin = 0; bin < profiles.bin_count(); ++bin) {
        for (int slot = 0; slot < kTilePixels; ++slot)
            binary[slot] = get_intensity(bin, slot) > thresholds[slot] ? TileVisibility::kFullSunCode : 0;
        Image<std::uint8_t> filtered = binary;
        if (tile.is_square) {
            cv::bilateralFilter(analysis::as_mat(binary), analysis::as_mat(filtered), options.filter_diameter_pixels,
                                TileVisibility::kFullSunCode, options.filter_sigma_pixels);
        }
        for (int slot = 0; slot < kTilePixels; ++slot) {
            visibility.get_codes(bin)[slot] = static_cast<std::uint8_t>(
                filtered[slot] | (2 * filtered[slot] > TileVisibility::kFullSunCode ? TileVisibility::kLitBit : 0));
        }
    }
    return visibility;
}

}  // namespace lume::timelapse
