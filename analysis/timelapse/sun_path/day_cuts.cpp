#include "analysis/timelapse/sun_path/day_cuts.h"

#include <algorithm>
#include <cmath>

#include <glm/vec2.hpp>

#include <numeric>
#include <optional>
#include <ranges>
#include <span>

#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// Every `stride`-th frame.
struct DaySamples {
    std::vector<ShadingPattern> patterns;
    std::vector<BinIllumination> lights;
};

DaySamples gather_day_samples(const BinnedSequence& sequence, const IlluminationCurves& curves, int stride,
                              const ShadingPatternOptions& options) {
    DaySamples samples;
    for (int frame = 0; frame < std::ssize(sequence.frame_samples); frame += stride) {
        samples.patterns.push_back(compute_shading_pattern(sequence.frame_samples[frame], options));
        const auto next_bin = std::ranges::upper_bound(sequence.bins, frame, {}, &TimeBin::first_frame);
        samples.lights.push_back(curves.bins[next_bin - sequence.bins.begin() - 1]);
    }
    return samples;
}

/// Correlations between the shading patterns of the sunny samples, after subtracting their temporal mean. Other samples
/// are left out, because all clouds give the same pattern.
class PatternCorrelation {
public:
    PatternCorrelation(const DaySamples& samples, const DayCutOptions& options)
        : patterns_(samples.patterns), prior_pair_count_(options.prior_pair_count) {
        const float min_ratio =
            options.min_sunny_fraction *
            math::compute_quantile(math::transform_to_vector(samples.lights, &BinIllumination::get_sun_to_sky_ratio),
                                   options.sunny_quantile);
        ShadingPattern mean(patterns_.front().size());
        float sunny_count = 0;
        for (const auto& [pattern, light] : std::views::zip(patterns_, samples.lights)) {
            if (light.get_sun_to_sky_ratio() < min_ratio) pattern.clear();
            if (pattern.empty()) continue;
            ++sunny_count;
            for (const auto& [mean_value, value] : std::views::zip(mean, pattern))
                mean_value += (value - mean_value) / sunny_count;
        }
        for (ShadingPattern& pattern : patterns_) {
            if (pattern.empty()) continue;
            constexpr float kNormEpsilon = 1e-6F;
            const float norm = std::sqrt(compute_pattern_distance(pattern, mean)) + kNormEpsilon;
            for (const auto& [value, mean_value] : std::views::zip(pattern, mean)) value = (value - mean_value) / norm;
        }
    }

    [[nodiscard]] int sample_count() const { return static_cast<int>(patterns_.size()); }

    /// Number of samples from the first sunny one to the last.
    [[nodiscard]] int count_sunny_span() const {
        const auto first = std::ranges::find_if_not(patterns_, std::ranges::empty);
        const auto last = std::ranges::find_last_if_not(patterns_, std::ranges::empty).begin();
        return static_cast<int>(last - first) + 1;
    }

    /// Mean correlation of the samples from `begin` up to `end` with those `lag` earlier.
    [[nodiscard]] float correlate(int begin, int end, int lag) const {
        math::WeightedMean<float> correlation{.total_weight = prior_pair_count_};
        for (int i = begin; i < end; ++i) {
            const ShadingPattern& pattern = patterns_[i];
            if (pattern.empty() || patterns_[i - lag].empty()) continue;
            correlation.add(std::transform_reduce(pattern.begin(), pattern.end(), patterns_[i - lag].begin(), 0.0F) /
                            static_cast<float>(pattern.size()));
        }
        return correlation.get_mean();
    }

private:
    /// Empty for a sample that is not sunny.
    std::vector<ShadingPattern> patterns_;
    float prior_pair_count_;
};

/// Returns the period in samples, or none if the footage does not repeat.
std::optional<int> find_day_period(const PatternCorrelation& patterns, const DayCutOptions& options) {
    const int count = patterns.sample_count();
    const int max_lag =
        static_cast<int>(static_cast<float>(patterns.count_sunny_span()) / (1 + options.min_repeated_fraction));
    std::optional<int> period;
    float trough = 1;
    float peak = options.min_peak_correlation;
    for (int lag = 1; lag <= max_lag; ++lag) {
        // Later peaks are multiples of the first.
        if (period && 2 * lag > 3 * *period) break;
        const float correlation = patterns.correlate(lag, count, lag);
        trough = std::min(trough, correlation);
        if (correlation > peak && correlation > trough + options.min_peak_rise) {
            period = lag;
            peak = correlation;
        }
    }
    // A maximum at the last lag is not a peak: an evening resembles a morning.
    return period >= options.min_period_samples && period < max_lag ? period : std::nullopt;
}

/// Returns a score for a cut before each sample.
std::vector<float> compute_cut_scores(const DaySamples& samples, const DayCutOptions& options) {
    constexpr float kDistanceEpsilon = 1e-9F;
    const int last = static_cast<int>(samples.patterns.size()) - 1;
    const auto compute_distance = [&](int a, int b) {
        return compute_pattern_distance(samples.patterns[std::max(a, 0)], samples.patterns[std::min(b, last)]);
    };
    std::vector<float> scores{0};
    for (int i = 1; i <= last; ++i) {
        const float step = compute_distance(i - 1, i);
        const float wide_step = compute_distance(i - 1 - options.radius_samples, i + options.radius_samples);
        scores.push_back(std::sqrt(step) * step / (std::max(step, wide_step) + kDistanceEpsilon));
    }
    const float max_score = std::ranges::max(scores) + kDistanceEpsilon;
    for (const auto& [score, light] : std::views::zip(scores, samples.lights))
        score = score / max_score + options.darkness_weight * (1 - light.daylight_weight);
    return scores;
}

/// Returns the first sample of each day but the first, in order. `scores[i]` rates a cut before sample i.
std::vector<int> select_cut_samples(std::span<const float> scores, int period, const DayCutOptions& options) {
    const int count = static_cast<int>(scores.size());
    const float sigma = options.day_length_sigma * static_cast<float>(period);
    const auto is_near_end = [&](int sample) {
        return static_cast<float>(std::min(sample, count - sample)) <
               options.min_day_fraction * static_cast<float>(period);
    };
    const auto follow_cuts = [&](int anchor) {
        std::vector<int> cuts{anchor};
        for (const int step : {-period, period}) {
            for (int expected = anchor + step; !is_near_end(expected);) {
                const auto weight_score = [&](int sample) {
                    return scores[sample] *
                           std::exp(-std::pow(static_cast<float>(sample - expected) / sigma, 2.0F) / 2);
                };
                const int cut = std::ranges::max(
                    std::views::iota(std::max(expected - period / 2, 1), std::min(expected + period / 2, count)), {},
                    weight_score);
                if (is_near_end(cut)) break;
                cuts.push_back(cut);
                expected = cut + step;
            }
        }
        std::ranges::sort(cuts);
        return cuts;
    };
    // The strongest change may be a cloud, so the sequences of cuts through all others compete with its own. The ends
    // of the footage count as cuts, since it usually begins and ends with a day.
    const float max_score = std::ranges::max(scores);
    const auto rate_cuts = [&](const std::vector<int>& cuts) {
        math::WeightedMean<float> score;
        for (const int cut : cuts) score.add(scores[cut]);
        for (const int end_length : {cuts.front(), count - cuts.back()})
            score.add(max_score * std::exp(-std::pow(static_cast<float>(end_length - period) / sigma, 2.0F) / 2),
                      options.end_weight);
        return score.get_mean();
    };
    std::vector<int> best_cuts;
    for (int anchor = 1; anchor < count; ++anchor) {
        if (is_near_end(anchor)) continue;
        const std::vector<int> cuts = follow_cuts(anchor);
        if (best_cuts.empty() || rate_cuts(cuts) > rate_cuts(best_cuts)) best_cuts = cuts;
    }
    return best_cuts;
}

/// Returns the lag in samples that best aligns a day with the `reference` day. Both are half-open ranges of samples.
int align_joined_day(const PatternCorrelation& patterns, glm::ivec2 day, glm::ivec2 reference,
                     const DayCutOptions& options) {
    const int overhang = static_cast<int>(options.day_length_sigma * static_cast<float>(day.y - day.x));
    return std::ranges::max(
        std::views::iota(day.y - reference.y - overhang, day.x - reference.x + overhang + 1), {}, [&](int lag) {
            return patterns.correlate(std::max(day.x, reference.x + lag), std::min(day.y, reference.y + lag), lag);
        });
}

/// Returns the first frame after the largest change within the `stride` frames that end at `frame`.
int refine_cut_frame(const BinnedSequence& sequence, int frame, int stride, const ShadingPatternOptions& options) {
    return std::ranges::max(std::views::iota(frame - stride + 1, frame + 1), {}, [&](int candidate) {
        return compute_pattern_distance(compute_shading_pattern(sequence.frame_samples[candidate - 1], options),
                                        compute_shading_pattern(sequence.frame_samples[candidate], options));
    });
}

}  // namespace

std::vector<JoinedDay> find_joined_days(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                        const DayCutOptions& options) {
    const int frame_count = static_cast<int>(sequence.frame_samples.size());
    const int stride = (frame_count - 1) / options.max_sample_count + 1;
    const DaySamples samples = gather_day_samples(sequence, curves, stride, options.pattern);
    const PatternCorrelation patterns(samples, options);
    const std::optional<int> period = find_day_period(patterns, options);
    if (!period) return {};

    const std::vector<float> scores = compute_cut_scores(samples, options);
    std::vector<int> limits = select_cut_samples(scores, *period, options);
    if (limits.empty()) return {};
    limits.insert(limits.begin(), 0);
    limits.push_back(patterns.sample_count());
    std::vector<glm::ivec2> sample_ranges;
    for (const auto [begin, end] : std::views::pairwise(limits)) sample_ranges.emplace_back(begin, end);
    const glm::ivec2 longest = std::ranges::max(sample_ranges, {}, [](glm::ivec2 range) { return range.y - range.x; });

    std::vector<JoinedDay> days;
    for (const glm::ivec2 range : sample_ranges) {
        const int first_frame =
            days.empty() ? 0 : refine_cut_frame(sequence, range.x * stride, stride, options.pattern);
        if (!days.empty()) days.back().last_frame = first_frame - 1;
        days.push_back({first_frame, frame_count - 1, stride * align_joined_day(patterns, range, longest, options)});
    }
    return days;
}

}  // namespace lume::timelapse
