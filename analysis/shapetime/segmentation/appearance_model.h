#pragma once

#include <array>
#include <vector>

#include "analysis/shapetime/linear_ramp.h"
#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

struct AppearanceOptions {
    /// The colour histogram has 2 to the power of this many bins on each axis; 1 to 8.
    int colour_bit_count = 5;
    int disparity_bin_count = 48;
    /// Added to each class's sample count, so that a class with few samples gives weak odds.
    float prior_sample_count = 20;
    /// Added to each colour bin's probability; a bin that is rarer than this in both classes gives log odds near 0.
    float colour_probability_floor = 1e-4F;
    /// The same for disparity bins.
    float disparity_probability_floor = 2e-3F;
};

enum class PixelClass { kBackground, kSubject };

/// Colour and disparity histograms of subject and background, trained on unambiguous pixels. They classify the
/// ambiguous ones: where the subject never leaves, or where the background is visible in only one layer.
class AppearanceModel {
public:
    /// The disparity histogram spans `min_disparity_px` to `max_disparity_px`, and at least one pixel.
    AppearanceModel(float min_disparity_px, float max_disparity_px, const AppearanceOptions& options);

    void add_sample(const RgbdFrame& frame, int x, int y, PixelClass pixel_class);
    /// Smooths the histograms and tabulates their log odds. Call it once, after the last add_sample().
    void compute_log_odds();

    /// Returns log(P(colour | subject) / P(colour | background)) for the pixel.
    [[nodiscard]] float get_colour_log_odds(const RgbdFrame& frame, int x, int y) const {
        return colour_histogram_.log_odds[get_colour_bin(frame, x, y)];
    }
    /// Returns log(P(disparity | subject) / P(disparity | background)) for the pixel.
    [[nodiscard]] float get_disparity_log_odds(const RgbdFrame& frame, int x, int y) const {
        return disparity_histogram_.log_odds[get_disparity_bin(frame, x, y)];
    }

private:
    struct Histogram {
        /// Indexed by PixelClass, then by bin.
        std::array<std::vector<float>, 2> counts;
        std::vector<float> log_odds;
    };

    [[nodiscard]] int get_colour_bin(const RgbdFrame& frame, int x, int y) const {
        constexpr int kBitsPerSample = 8;
        const int bit_count = options_.colour_bit_count;
        const auto quantise = [&](int channel) { return frame.colour[channel](x, y) >> (kBitsPerSample - bit_count); };
        return (((quantise(0) << bit_count) + quantise(1)) << bit_count) + quantise(2);
    }
    [[nodiscard]] int get_disparity_bin(const RgbdFrame& frame, int x, int y) const {
        return static_cast<int>(disparity_ramp_(frame.depth.disparity(x, y)) *
                                static_cast<float>(options_.disparity_bin_count - 1));
    }

    AppearanceOptions options_;
    LinearRamp disparity_ramp_;
    Histogram colour_histogram_;
    Histogram disparity_histogram_;
};

}  // namespace lume::shapetime
