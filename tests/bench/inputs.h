#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "engine/core/image.h"

namespace lume::bench {

/// Returns WIDTHxHEIGHT, such as "1280x720".
[[nodiscard]] std::string format_size(Size size);

/// The resolution and frame count of a generated sequence.
struct SequenceSize {
    Size size;
    int frame_count = 0;

    [[nodiscard]] double get_pixel_count() const { return static_cast<double>(size.area()) * frame_count; }
    /// Returns WIDTHxHEIGHTxFRAMES, such as "648x330x850".
    [[nodiscard]] std::string format_name() const;
};

constexpr SequenceSize kPaperTimelapse{{648, 330}, 850};
constexpr SequenceSize kLongTimelapse{{648, 330}, 8500};
constexpr SequenceSize kFullHdTimelapse{{1920, 1080}, 600};
constexpr SequenceSize kStillsTimelapse{{6000, 4000}, 120};
constexpr SequenceSize kSmallStillsTimelapse{{1500, 1000}, 120};
constexpr SequenceSize kPaperStereo{{800, 600}, 5};
constexpr SequenceSize kFullHdStereo{{1920, 1080}, 5};

/// Returns the path of the file or directory `name` in the benchmark cache, under the build directory. If it is
/// missing, `create` generates it at a temporary path, which is then renamed.
[[nodiscard]] std::filesystem::path ensure_cached_path(const std::string& name,
                                                       const std::function<void(const std::filesystem::path&)>& create);

/// Returns a cached directory of JPEGs: one day of the synthetic town square, with noise, clouds and pedestrians.
[[nodiscard]] std::filesystem::path ensure_timelapse_directory(SequenceSize sequence);

/// Returns a cached directory with JPEGs in left/ and right/: the synthetic coin, from a misaligned stereo rig.
[[nodiscard]] std::filesystem::path ensure_stereo_directory(SequenceSize sequence);

}  // namespace lume::bench
