#pragma once

#include <string>

#include "analysis/synthetic/timelapse.h"
#include "analysis/timelapse/factor.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {

/// Writes synthetic footage as JPEG files, factors it, and compares the scene with the generator's ground truth.
class FactorFixture {
public:
    /// The EXIF data of the files. kUnsetClock has true intervals, but no true time of day and no location.
    enum class Metadata { kComplete, kNone, kUnsetClock };

    explicit FactorFixture(const synthetic::SyntheticTimelapseOptions& footage_options,
                           const timelapse::FactorOptions& factor_options = {},
                           Metadata metadata = Metadata::kComplete);

    [[nodiscard]] media::FrameSource open_footage() const;
    /// Factors the same files again.
    [[nodiscard]] scene::TimelapseScene factor_again(const timelapse::FactorOptions& options = {}) const;

    /// Balanced error rate of the shadow labels outside penumbrae, at `frame_offset` after each measured frame.
    [[nodiscard]] float measure_shadow_error(double frame_offset = 0) const;
    /// RMS error of the relit ground divided by its mean, in sRGB.
    [[nodiscard]] float measure_error_without_sun() const;
    [[nodiscard]] float measure_error_without_shadows() const;
    /// Fraction of the pixels that are misclassified.
    [[nodiscard]] float measure_sky_mask_error() const;
    /// Medians over the pixels that are sunlit in several frames.
    [[nodiscard]] float measure_shift_error_degrees() const;
    [[nodiscard]] float measure_normal_error_degrees() const;
    /// The scene's warnings, one per line.
    [[nodiscard]] std::string join_warnings() const;

    ScratchDirectory directory;
    synthetic::SyntheticTimelapse truth;
    scene::TimelapseScene scene;

private:
    [[nodiscard]] float measure_relighting_error(float sun_visibility,
                                                 Image<Rgb8> (synthetic::SyntheticTimelapse::*render_expected)(double)
                                                     const) const;

    float latitude_degrees_;
};

}  // namespace lume::test
