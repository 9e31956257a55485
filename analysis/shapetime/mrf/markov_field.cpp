#include "analysis/shapetime/mrf/markov_field.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "analysis/shapetime/mrf/chain_messages.h"
#include "engine/core/parallel.h"

namespace lume::shapetime {
namespace {

/// The costs and messages of a MarkovField, stored as ChainStrips of columns and of rows. Both consist of square tiles
/// of kChainsPerStrip pixels a side; `column` and `row` index those tiles.
class TiledField {
public:
    TiledField(const MarkovField& field, analysis::VolumeBuffer& memory)
        : size_(field.unary_costs[0].size()),
          label_count_(static_cast<int>(field.unary_costs.size())),
          column_count_(analysis::count_strips<std::int16_t>(size_.width)),
          row_count_(analysis::count_strips<std::int16_t>(size_.height)),
          position_stride_(static_cast<std::size_t>(label_count_) * kChainsPerStrip),
          tile_size_(position_stride_ * kChainsPerStrip),
          volume_size_(tile_size_ * column_count_ * row_count_),
          strip_size_(tile_size_ * std::max(column_count_, row_count_)),
          storage_(memory.reserve<std::int16_t>(kVolumeCount * volume_size_ + 2 * strip_size_ * get_thread_count())) {
        parallel_for_with_workers(column_count_, get_thread_count(), [&](int column, int worker) {
            load_column_strip(field, column, get_scratch(worker));
        });
    }

    void sweep_rows() {
        parallel_for_with_workers(row_count_, get_thread_count(), [&](int row, int worker) {
            std::int16_t* state = get_scratch(worker) + strip_size_;
            for (int column = 0; column < column_count_; ++column)
                transpose_label_tiles(get_column_tile(kState, column, row), state + column * tile_size_);
            pass_chain_messages(
                {get_row_tile(kRowUnary, 0, row), get_row_tile(kRowPairwise, 0, row), state, size_.width, label_count_},
                get_scratch(worker), ChainOutput::kMessages);
            for (int column = 0; column < column_count_; ++column)
                transpose_label_tiles(state + column * tile_size_, get_column_tile(kState, column, row));
        });
    }

    /// In the last iteration, pass `labels` to receive the result; otherwise pass null.
    void sweep_columns(scene::LayerAssignment* labels) {
        parallel_for_with_workers(column_count_, get_thread_count(), [&](int column, int worker) {
            pass_chain_messages({get_column_tile(kColumnUnary, column, 0), get_column_tile(kColumnPairwise, column, 0),
                                 get_column_tile(kState, column, 0), size_.height, label_count_},
                                get_scratch(worker),
                                labels != nullptr ? ChainOutput::kBeliefs : ChainOutput::kMessages);
            if (labels != nullptr) select_labels(column, *labels);
        });
    }

private:
    enum Volume { kState, kColumnUnary, kColumnPairwise, kRowUnary, kRowPairwise, kVolumeCount };

    [[nodiscard]] std::int16_t* get_column_tile(Volume volume, int column, int row) const {
        return storage_ + volume * volume_size_ + tile_size_ * (column * row_count_ + row);
    }
    [[nodiscard]] std::int16_t* get_row_tile(Volume volume, int column, int row) const {
        return storage_ + volume * volume_size_ + tile_size_ * (row * column_count_ + column);
    }
    [[nodiscard]] std::int16_t* get_scratch(int worker) const {
        return storage_ + kVolumeCount * volume_size_ + 2 * strip_size_ * worker;
    }

    void transpose_label_tiles(const std::int16_t* source, std::int16_t* destination) const {
        for (std::size_t i = 0; i < position_stride_; i += kChainsPerStrip)
            analysis::transpose_tile(source + i, position_stride_, destination + i, position_stride_);
    }

    /// Copies one strip of columns from `field` into all volumes. `horizontal_costs` is scratch memory for one strip.
    void load_column_strip(const MarkovField& field, int column, std::int16_t* horizontal_costs) const {
        const int first_x = column * kChainsPerStrip;
        const int valid_width = std::min(kChainsPerStrip, size_.width - first_x);
        const auto load_line = [&](const Image<std::uint8_t>& plane, int y, std::int16_t* destination) {
            std::array<std::uint8_t, kChainsPerStrip> line{};
            if (y < size_.height && valid_width == kChainsPerStrip) {
                std::copy_n(&plane(first_x, y), kChainsPerStrip, line.begin());
            } else if (y < size_.height) {
                std::copy_n(&plane(first_x, y), valid_width, line.begin());
            }
            std::ranges::copy(line, destination);
        };
        std::int16_t* unary_costs = get_column_tile(kColumnUnary, column, 0);
        for (int y = 0, offset = 0; y < row_count_ * kChainsPerStrip; ++y) {
            for (int label = 0; label < label_count_; ++label, offset += kChainsPerStrip) {
                load_line(field.unary_costs[label], y, unary_costs + offset);
                load_line(field.pairwise_costs[label].vertical, y,
                          get_column_tile(kColumnPairwise, column, 0) + offset);
                load_line(field.pairwise_costs[label].horizontal, y, horizontal_costs + offset);
            }
        }
        std::copy_n(unary_costs, tile_size_ * row_count_, get_column_tile(kState, column, 0));
        for (int row = 0; row < row_count_; ++row) {
            transpose_label_tiles(unary_costs + row * tile_size_, get_row_tile(kRowUnary, column, row));
            transpose_label_tiles(horizontal_costs + row * tile_size_, get_row_tile(kRowPairwise, column, row));
        }
    }

    /// Writes the label of minimum belief for each pixel in one strip of columns.
    void select_labels(int column, scene::LayerAssignment& labels) const {
        const int first_x = column * kChainsPerStrip;
        const std::int16_t* beliefs = get_column_tile(kState, column, 0);
        for (int y = 0; y < size_.height; ++y) {
            std::array<std::int16_t, kChainsPerStrip> min_beliefs{};
            std::array<std::int16_t, kChainsPerStrip> best_labels{};
            min_beliefs.fill(INT16_MAX);
            for (std::int16_t label = 0; label < static_cast<std::int16_t>(label_count_);
                 ++label, beliefs += kChainsPerStrip) {
                for (int line = 0; line < kChainsPerStrip; ++line) {
                    best_labels[line] = beliefs[line] < min_beliefs[line] ? label : best_labels[line];
                    min_beliefs[line] = std::min(min_beliefs[line], beliefs[line]);
                }
            }
            std::copy_n(best_labels.begin(), std::min(kChainsPerStrip, size_.width - first_x), &labels(first_x, y));
        }
    }

    Size size_;
    int label_count_;
    int column_count_;
    int row_count_;
    // These four count elements.
    std::size_t position_stride_;
    std::size_t tile_size_;
    std::size_t volume_size_;
    std::size_t strip_size_;
    std::int16_t* storage_;
};

}  // namespace

scene::LayerAssignment propagate_beliefs(const MarkovField& field, int iteration_count,
                                         analysis::VolumeBuffer& memory) {
    scene::LayerAssignment labels(field.unary_costs[0].size());
    TiledField tiled(field, memory);
    for (int iteration = 1; iteration <= iteration_count; ++iteration) {
        tiled.sweep_rows();
        tiled.sweep_columns(iteration == iteration_count ? &labels : nullptr);
    }
    return labels;
}

}  // namespace lume::shapetime
