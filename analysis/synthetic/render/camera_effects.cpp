#include "analysis/synthetic/render/camera_effects.h"

#include <algorithm>
#include <array>
#include <glm/gtc/color_space.hpp>
#include <string>

#include "analysis/synthetic/noise.h"
#include "engine/media/metadata/timestamp.h"

namespace lume::synthetic {
namespace {

/// Interpolates bicubically, so that a displaced frame is as sharp as a static one.
glm::vec3 sample_catmull_rom(const Image<glm::vec3>& radiance, glm::vec2 position) {
    const glm::ivec2 cell(glm::floor(position));
    const glm::vec2 f = position - glm::vec2(cell);
    const std::array<glm::vec2, 4> weights{f * (f * (2.0F - f) - 1.0F) / 2.0F,
                                           (f * f * (3.0F * f - 5.0F) + 2.0F) / 2.0F,
                                           f * (f * (4.0F - 3.0F * f) + 1.0F) / 2.0F, f * f * (f - 1.0F) / 2.0F};
    glm::vec3 sum(0);
    for (int j = 0; j < 4; ++j) {
        const auto row = radiance.row(std::clamp(cell.y + j - 1, 0, radiance.height() - 1));
        for (int i = 0; i < 4; ++i)
            sum += weights[i].x * weights[j].y * row[std::clamp(cell.x + i - 1, 0, radiance.width() - 1)];
    }
    return sum;
}

float encode_srgb(float radiance) {
    constexpr int kStepCount = 16383;
    static const auto encoding_table = [] {
        std::array<float, kStepCount + 1> table{};
        for (int i = 0; i <= kStepCount; ++i)
            table[i] = glm::convertLinearToSRGB(glm::vec3(static_cast<float>(i) / kStepCount), 2.4F).r;
        return table;
    }();
    return encoding_table[static_cast<int>(std::clamp(radiance * kStepCount + 0.5F, 0.0F, 1.0F * kStepCount))];
}

}  // namespace

Image<Rgb8> simulate_camera(const Image<glm::vec3>& radiance, Size size, const CameraEffects& effects) {
    const glm::ivec2 margin((radiance.width() - size.width) / 2, (radiance.height() - size.height) / 2);
    const glm::vec2 centre = glm::vec2(size.width - 1, size.height - 1) / 2.0F;
    const bool is_moved = effects.shift_px != glm::vec2(0) || effects.rotation_radians != 0;
    Image<Rgb8> image(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const glm::ivec2 position = glm::ivec2(x, y) + margin;
            glm::vec3 colour = radiance(position.x, position.y);
            if (is_moved) {
                const glm::vec2 centre_offset = glm::vec2(x, y) - centre;
                colour = sample_catmull_rom(
                    radiance, glm::vec2(position) - effects.shift_px -
                                  effects.rotation_radians * glm::vec2(-centre_offset.y, centre_offset.x));
            }
            for (int c = 0; c < 3; ++c) {
                float encoded = encode_srgb(colour[c] * effects.gain[c]);
                encoded += effects.tone_curve * 0.6F * (encoded * encoded * (3 - 2 * encoded) - encoded);
                const float noise =
                    effects.noise_sigma > 0 ? effects.noise_sigma * hash_normal(3 * x + c, y, effects.seed) : 0;
                image(x, y)[c] = static_cast<std::uint8_t>(std::clamp(255 * encoded + noise + 0.5F, 0.0F, 255.0F));
            }
        }
    }
    return image;
}

void draw_black_bars(Image<Rgb8>& image, int width_px) {
    const int width = std::clamp(width_px, 0, image.width());
    for (int y = 0; y < image.height(); ++y) {
        std::ranges::fill(image.row(y).first(width), Rgb8(0));
        std::ranges::fill(image.row(y).last(width), Rgb8(0));
    }
}

void draw_clock(Image<Rgb8>& image, double clock_seconds) {
    // 3x5 bitmaps of the digits and the colon. Each octal digit is one row.
    constexpr std::array kGlyphs{075557, 026227, 071747, 071717, 055711, 074717,
                                 074757, 071122, 075757, 075717, 002020};
    constexpr std::size_t kDatePrefixLength = 11;
    const std::string text = media::format_exif_timestamp(clock_seconds).substr(kDatePrefixLength);
    const int glyph_scale = std::max(1, image.height() / 120);
    const int width = std::min((4 * static_cast<int>(text.size()) + 1) * glyph_scale, image.width());
    for (int y = 0; y < std::min(7 * glyph_scale, image.height()); ++y) {
        for (int x = 0; x < width; ++x) {
            const int row = y / glyph_scale - 1;
            const int column = x / glyph_scale % 4 - 1;
            const bool is_in_glyph = row >= 0 && row < 5 && column >= 0;
            const bool is_set =
                is_in_glyph && (kGlyphs[text[x / glyph_scale / 4] - '0'] >> (14 - 3 * row - column) & 1) != 0;
            image(x, y) = Rgb8(is_set ? 255 : 0);
        }
    }
}

}  // namespace lume::synthetic
