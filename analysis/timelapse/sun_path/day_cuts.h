#pragma once

#include <vector>

#include "analysis/timelapse/illumination/curves.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"
#include "analysis/timelapse/sun_path/shading_pattern.h"

namespace lume::timelapse {

struct DayCutOptions {
    ShadingPatternOptions pattern{.pixel_stride = 16};
    /// The period is searched on at most this many evenly spaced frames, which are called samples here.
    int max_sample_count = 512;
    /// Shortest period, in samples, and the fraction of a period that must repeat within the footage.
    int min_period_samples = 8;
    float min_repeated_fraction = 0.5F;
    /// A sample is sunny above `min_sunny_fraction` of the `sunny_quantile` of the sun-to-sky ratios.
    float min_sunny_fraction = 0.5F;
    double sunny_quantile = 0.8;
    /// Each mean correlation is shrunk toward 0 as if by this many uncorrelated pairs of samples.
    float prior_pair_count = 4;
    /// The autocorrelation at the period exceeds this value, and its minimum at shorter lags by `min_peak_rise`.
    float min_peak_correlation = 0.25F;
    float min_peak_rise = 0.45F;
    /// Standard deviation of a day's length, as a fraction of the period.
    float day_length_sigma = 0.12F;
    /// A cut's score is the RMS change of the pattern across it, times the ratio of its square to that across this many
    /// further samples on each side, since a moving shadow keeps changing the pattern. The best cut scores 1.
    int radius_samples = 2;
    /// Added to the score at night, for footage that keeps the twilights.
    float darkness_weight = 1;
    /// Shortest first or last day, as a fraction of the period.
    float min_day_fraction = 0.2F;
    /// Weight of an end of the footage, relative to a cut, in choosing among sequences of cuts.
    float end_weight = 0.5F;
};

/// One of several days that follow each other with no night between them. Frame indices are inclusive.
struct JoinedDay {
    int first_frame = 0;
    int last_frame = 0;
    /// Subtracted from a frame's index, this gives the frame of the longest day that has the same shadows.
    int lag_frames = 0;
};

/// Returns the days of footage whose nights were cut out, or nothing if the footage does not repeat. The period is the
/// first peak of the autocorrelation of the shading patterns, less their temporal mean; a cloud or a moving shadow
/// changes the pattern too, but only a new day repeats it. The cuts are the abrupt changes that lie about one period
/// apart. Each day's lag maximises the mean correlation with the longest day, so days may differ in length.
[[nodiscard]] std::vector<JoinedDay> find_joined_days(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                                      const DayCutOptions& options);

}  // namespace lume::timelapse
