#include "tests/bench/inputs.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <glm/common.hpp>
#include <print>
#include <random>

#include "analysis/synthetic/stereo_coin.h"
#include "analysis/synthetic/timelapse.h"
#include "engine/core/parallel.h"
#include "engine/media/image/image_io.h"
#include "engine/media/metadata/exif.h"

namespace lume::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kJpegQuality = 92;
/// Wider frames are ray-traced at a lower resolution and upscaled, which approximates the blur of a lens.
constexpr int kMaxRenderWidth = 2000;

/// Adds Gaussian noise with a standard deviation of 2 (of 255). Each row reads a random slice of a precomputed table,
/// since billions of random draws would take minutes.
void add_noise(Image<Rgb8>& image, int seed) {
    static const auto noise_table = [] {
        std::mt19937 random(1);
        std::normal_distribution<float> normal(0, 2);
        std::vector<glm::ivec3> table(1 << 16);
        for (glm::ivec3& noise : table) {
            for (int c = 0; c < 3; ++c) noise[c] = static_cast<int>(std::lround(normal(random)));
        }
        return table;
    }();
    std::mt19937 random(seed);
    for (int y = 0; y < image.height(); ++y) {
        auto noise = noise_table.begin() + static_cast<int>(random() % (noise_table.size() - image.width()));
        for (Rgb8& pixel : image.row(y)) pixel = glm::clamp(glm::ivec3(pixel) + *noise++, 0, 255);
    }
}

}  // namespace

std::string format_size(Size size) {
    return std::format("{}x{}", size.width, size.height);
}

std::string SequenceSize::format_name() const {
    return std::format("{}x{}", format_size(size), frame_count);
}

fs::path ensure_cached_path(const std::string& name, const std::function<void(const fs::path&)>& create) {
    fs::path path = fs::path(LUME_BENCH_DIRECTORY) / name;
    if (exists(path)) return path;
    std::print(stderr, "Generating {}\n", path.string());
    const fs::path partial_path = path.parent_path() / ("partial-" + name);
    create_directories(path.parent_path());
    remove_all(partial_path);
    create(partial_path);
    rename(partial_path, path);
    return path;
}

fs::path ensure_timelapse_directory(SequenceSize sequence) {
    return ensure_cached_path("day-" + sequence.format_name(), [&](const fs::path& directory) {
        const int upscale_factor = (sequence.size.width - 1) / kMaxRenderWidth + 1;
        const synthetic::SyntheticTimelapse generator({
            .size = {sequence.size.width / upscale_factor, sequence.size.height / upscale_factor},
            .frames_per_day = sequence.frame_count,
            .days_of_year = {110},
            .cloud_speed = 4,
            .degradations =
                {.exposure_flicker_stops = 0.02F, .cloudy_fraction = 0.15F, .pedestrian_count = 8, .gloss = true},
            .seed = 8,
        });
        parallel_for(sequence.frame_count, [&](int index) {
            auto [image, capture] = generator.render_frame(index);
            if (upscale_factor > 1) image = media::resample_image(image, sequence.size);
            add_noise(image, index);
            const Bytes exif =
                media::encode_exif({1, capture.clock_seconds, capture.utc_offset_seconds, capture.location});
            write_file(directory / capture.name, media::encode_jpeg(image, kJpegQuality, exif));
        });
    });
}

fs::path ensure_stereo_directory(SequenceSize sequence) {
    return ensure_cached_path("pairs-" + sequence.format_name(), [&](const fs::path& directory) {
        synthetic::write_coin_jpegs(synthetic::render_coin_frames(
                                        {.size = sequence.size, .frame_count = sequence.frame_count, .noise_sigma = 2}),
                                    directory);
    });
}

}  // namespace lume::bench
