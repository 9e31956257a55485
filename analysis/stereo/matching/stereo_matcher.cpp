#include "analysis/stereo/matching/stereo_matcher.h"

#include <algorithm>
#include <array>
#include <mdspan>
#include <span>

#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"

namespace lume::stereo {
namespace {

/// The costs of a strip of lines, indexed [position along the lines, level within the band].
using CostStrip = ImageView<LaneBytes>;

/// Equally large buffers in one allocation, indexed [buffer, cell].
using CostBuffers = std::mdspan<LaneBytes, std::dextents<std::size_t, 2>>;

LevelCosts get_level_costs(const CostStrip& strip, int position) {
    return {&strip[position, 0], static_cast<std::size_t>(strip.extent(1))};
}

/// The levels that one strip of rows searches.
struct LevelBand {
    int first_level = 0;
    int level_count = 0;

    /// The number of cells per position. It is odd, so that one level of many positions does not map to one cache set.
    [[nodiscard]] int stride() const { return level_count | 1; }
    [[nodiscard]] CostStrip make_view(LaneBytes* cells, int position_count) const {
        return make_image_view(cells, {level_count, position_count}, stride());
    }
};

/// Writes the pixels of row `y` from `first_x` on. Level 0 of `best` is `min_disparity`.
LUME_VECTORISED void store_best_levels(const BestLevels& best, int first_x, int y, int min_disparity,
                                       RawDisparity& result) {
    std::array<float, kMatcherLanes> disparity{};
    LaneBytes margin{};
    for (int i = 0; i < kMatcherLanes; ++i) {
        // Equiangular line fitting, which suits absolute differences better than a parabola.
        const int slope = std::max(std::max(best.cost_below[i], best.cost_above[i]) - best.cost[i], 1);
        const float offset =
            static_cast<float>(best.cost_below[i] - best.cost_above[i]) / static_cast<float>(2 * slope);
        disparity[i] = static_cast<float>(min_disparity + best.level[i]) + offset;
        margin[i] = static_cast<std::uint8_t>(best.second_best_cost[i] - best.cost[i]);
    }
    const int pixel_count = std::min(kMatcherLanes, result.disparity.width() - first_x);
    std::copy_n(disparity.begin(), pixel_count, &result.disparity(first_x, y));
    std::copy_n(margin.begin(), pixel_count, &result.uniqueness_margin(first_x, y));
    std::copy_n(best.cost.begin(), pixel_count, &result.cost(first_x, y));
}

/// Returns one LanePrior per x, or none if `prior` is empty.
std::vector<LanePrior> transpose_prior(const DisparityPrior& prior, int row_strip) {
    std::vector<LanePrior> priors(prior.min_level.width());
    if (priors.empty()) return priors;
    transpose_strip<LanePrior>(prior.min_level, row_strip * kMatcherLanes, priors[0].min_level);
    transpose_strip<LanePrior>(prior.max_level, row_strip * kMatcherLanes, priors[0].max_level);
    transpose_strip<LanePrior>(prior.penalty, row_strip * kMatcherLanes, priors[0].penalty);
    return priors;
}

/// One minimisation. The row pass writes its beliefs, transposed, to a volume with one buffer per strip of columns.
/// Each buffer holds one tile per strip of rows, with that strip's band of levels.
class CostAggregation {
public:
    /// If `other` is null, `prior` is the only data term. `sign` is that of get_disparity_sign().
    CostAggregation(const ImageDescriptors& reference, const ImageDescriptors* other, int sign,
                    const DisparitySearch& search, const DisparityPrior& prior)
        : reference_(reference), other_(other), sign_(sign), search_(search), prior_(prior) {}

    RawDisparity run(analysis::VolumeBuffer& volume_memory, analysis::VolumeBuffer& scratch_memory) {
        const Size size = reference_.size;
        const int row_strip_count = reference_.strips.height();
        const int column_strip_count = analysis::count_strips<std::uint8_t>(size.width);
        for (int row_strip = 0; row_strip < row_strip_count; ++row_strip) {
            const DisparityRange band = search_.bands.empty() ? search_.range : search_.bands[row_strip];
            bands_.push_back({band.min - search_.range.min, band.level_count()});
            tile_offsets_.push_back(tile_offsets_.back() + bands_.back().stride() * kMatcherLanes);
        }
        // Reserves for the whole range, so that the next pair's bands fit too. Untouched pages use no memory.
        const std::size_t max_stride = LevelBand{.level_count = search_.range.level_count()}.stride();
        const int tiled_height = round_up_to_tiles(size).height;
        volume_ = CostBuffers(volume_memory.reserve<LaneBytes>(max_stride * tiled_height * column_strip_count),
                              column_strip_count, tile_offsets_.back());
        const std::size_t cells_per_worker = max_stride * std::max(2 * size.width + kMatcherLanes, tiled_height);
        const CostBuffers scratch(scratch_memory.reserve<LaneBytes>(cells_per_worker * get_thread_count()),
                                  get_thread_count(), cells_per_worker);

        parallel_for_with_workers(row_strip_count, get_thread_count(),
                                  [&](int row_strip, int worker) { aggregate_rows(row_strip, &scratch[worker, 0]); });
        RawDisparity result{Image<float>(size), Image<std::uint8_t>(size), Image<std::uint8_t>(size)};
        parallel_for_with_workers(column_strip_count, get_thread_count(), [&](int column_strip, int worker) {
            aggregate_columns(column_strip, &scratch[worker, 0], result);
        });
        return result;
    }

private:
    /// Returns the tile of `row_strip` in `column_buffer`. Its positions are rows, and its lanes are columns.
    [[nodiscard]] CostStrip get_tile(LaneBytes* column_buffer, int row_strip) const {
        return bands_[row_strip].make_view(column_buffer + tile_offsets_[row_strip], kMatcherLanes);
    }

    void aggregate_rows(int row_strip, LaneBytes* scratch) const {
        const int width = reference_.size.width;
        const LevelBand band = bands_[row_strip];
        const std::span descriptors = reference_.strips.row(row_strip);
        const std::vector<LanePrior> priors = transpose_prior(prior_, row_strip);
        const int cells_per_strip = width * band.stride();
        const CostStrip costs = band.make_view(scratch, width);
        const CostStrip forward_costs = band.make_view(scratch + cells_per_strip, width);
        const CostStrip beliefs = band.make_view(scratch + 2 * cells_per_strip, kMatcherLanes);
        const int first_level_shift = sign_ * (search_.range.min + band.first_level);

        SgmPath rightward(search_.penalties, band.first_level, band.level_count);
        for (int x = 0; x < width; ++x) {
            const LevelCosts data_costs = get_level_costs(costs, x);
            if (other_ != nullptr) {
                compute_matching_costs(descriptors[x], other_->strips.row(row_strip).first(width),
                                       x + first_level_shift, sign_, search_.cost, data_costs);
            }
            if (!priors.empty()) apply_prior_costs(priors[x], band.first_level, other_ != nullptr, data_costs);
            aggregate_forward(rightward, descriptors[x].horizontal_contrast.data(), data_costs,
                              get_level_costs(forward_costs, x));
        }
        SgmPath leftward(search_.penalties, band.first_level, band.level_count);
        for (int x = width - 1; x >= 0; --x) {
            aggregate_backward(leftward, descriptors[std::min(x + 1, width - 1)].horizontal_contrast.data(),
                               get_level_costs(costs, x), get_level_costs(forward_costs, x),
                               get_level_costs(beliefs, x % kMatcherLanes));
            if (x % kMatcherLanes != 0) continue;
            // Each tile is transposed while it is still in the cache.
            const CostStrip tile = get_tile(&volume_[x / kMatcherLanes, 0], row_strip);
            const std::size_t stride_bytes = band.stride() * sizeof(LaneBytes);
            for (int level = 0; level < band.level_count; ++level)
                analysis::transpose_tile(beliefs[0, level].data(), stride_bytes, tile[0, level].data(), stride_bytes);
        }
    }

    void aggregate_columns(int column_strip, LaneBytes* scratch, RawDisparity& result) const {
        const int height = reference_.size.height;
        const int first_x = column_strip * kMatcherLanes;
        LaneBytes* row_beliefs = &volume_[column_strip, 0];
        const auto get_row_costs = [&](LaneBytes* column_buffer, int y) {
            return get_level_costs(get_tile(column_buffer, y / kMatcherLanes), y % kMatcherLanes);
        };
        SgmPath downward(search_.penalties, bands_.front().first_level, bands_.front().level_count);
        for (int y = 0; y < height; ++y) {
            const LevelBand& band = bands_[y / kMatcherLanes];
            downward.set_band(band.first_level, band.level_count);
            aggregate_forward(downward, &reference_.vertical_contrast(first_x, y), get_row_costs(row_beliefs, y),
                              get_row_costs(scratch, y));
        }
        SgmPath upward(search_.penalties, bands_.back().first_level, bands_.back().level_count);
        BestLevels best{};
        for (int y = height - 1; y >= 0; --y) {
            const LevelBand& band = bands_[y / kMatcherLanes];
            upward.set_band(band.first_level, band.level_count);
            const LevelCosts beliefs = get_row_costs(scratch, y);
            aggregate_backward(upward, &reference_.vertical_contrast(first_x, std::min(y + 1, height - 1)),
                               get_row_costs(row_beliefs, y), beliefs, beliefs);
            find_best_levels(beliefs, best);
            store_best_levels(best, first_x, y, search_.range.min + band.first_level, result);
        }
    }

    const ImageDescriptors& reference_;
    const ImageDescriptors* other_;
    int sign_;
    const DisparitySearch& search_;
    const DisparityPrior& prior_;
    /// Indexed by strip of rows.
    std::vector<LevelBand> bands_;
    /// The first cell of each strip's tile in a column buffer, followed by the buffer's size.
    std::vector<int> tile_offsets_{0};
    CostBuffers volume_;
};

}  // namespace

RawDisparity StereoMatcher::match_eye(const analysis::Stereo<ImageDescriptors>& pair, analysis::Eye eye,
                                      const DisparitySearch& search, const DisparityPrior& prior) {
    return CostAggregation(pair[eye], &pair[analysis::get_other_eye(eye)], analysis::get_disparity_sign(eye), search,
                           prior)
        .run(volume_, scratch_);
}

Image<float> StereoMatcher::regularise_prior(const ImageDescriptors& image, const DisparitySearch& search,
                                             const DisparityPrior& prior) {
    return CostAggregation(image, nullptr, 0, search, prior).run(volume_, scratch_).disparity;
}

}  // namespace lume::stereo
