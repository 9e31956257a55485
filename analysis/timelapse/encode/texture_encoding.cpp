#include "analysis/timelapse/encode/texture_encoding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/core/parallel.h"
#include "engine/math/statistics.h"
#include "engine/scene/container/plane_codec.h"

namespace lume::timelapse {
namespace {

/// Keeps a range or a divisor positive when a plane or a term is all zero.
constexpr float kTextureRangeEpsilon = 1e-6F;

/// Rounds `get_value(pixel)`, in quantisation steps, to an integer level and calls `store_level(pixel, level)`. A value
/// within `dead_zone` of the plane codec's prediction takes the predicted level. Pure sky takes level 0.
template <typename GetValue, typename StoreLevel>
void quantise_plane(const Image<std::uint8_t>& sky_mask, float dead_zone, GetValue get_value, StoreLevel store_level) {
    std::vector<int> previous_row(sky_mask.width());
    for (int y = 0, pixel = 0; y < sky_mask.height(); ++y) {
        int left = 0;
        int above_left = 0;
        for (int& above : previous_row) {
            const int predicted = scene::predict_sample(left, above, above_left);
            const float value = sky_mask[pixel] == 255 ? 0 : get_value(pixel);
            above_left = above;
            above = left = sky_mask[pixel] < 255 && std::abs(value - static_cast<float>(predicted)) < dead_zone
                               ? predicted
                               : static_cast<int>(std::floor(value + 0.5F));
            store_level(pixel++, left);
        }
    }
}

/// A high quantile of `get_value(pixel)` over the ground.
template <typename GetValue>
float estimate_robust_maximum(const Image<std::uint8_t>& sky_mask, const TextureEncodingOptions& options,
                              GetValue get_value) {
    std::vector<float> values;
    const std::size_t stride = sky_mask.size().area() / options.range_sample_count + 1;
    for (std::size_t pixel = 0; pixel < sky_mask.size().area(); pixel += stride) {
        if (sky_mask[pixel] < 255) values.push_back(get_value(pixel));
    }
    return std::max(math::compute_quantile(values, options.range_quantile), kTextureRangeEpsilon);
}

/// Encodes the square root of the member `colour` of `weights` in `texture`. Returns the linear value of code 255.
glm::vec3 encode_colour_texture(const Image<PixelWeights>& weights, glm::vec3 PixelWeights::* colour,
                                glm::vec3 white_point, const Image<std::uint8_t>& sky_mask,
                                const TextureEncodingOptions& options, Image<Rgba8>& texture) {
    const float maximum = estimate_robust_maximum(sky_mask, options, [&](std::size_t pixel) {
        const glm::vec3 balanced = weights[pixel].*colour / white_point;
        return std::max({balanced.r, balanced.g, balanced.b});
    });
    const glm::vec3 full_scale = white_point * options.colour_headroom * maximum;
    const auto compute_code = [&](int pixel, int channel) {
        return std::min(255 * std::sqrt((weights[pixel].*colour)[channel] / full_scale[channel]), 255.0F);
    };
    texture = Image<Rgba8>(weights.size());
    quantise_plane(
        sky_mask, options.green_dead_zone, [&](int pixel) { return compute_code(pixel, 1); },
        [&](int pixel, int level) { texture[pixel].g = static_cast<std::uint8_t>(level); });
    for (const int channel : {0, 2}) {
        quantise_plane(
            sky_mask, options.chroma_dead_zone,
            [&](int pixel) { return compute_code(pixel, channel) - static_cast<float>(texture[pixel].g); },
            [&](int pixel, int level) {
                texture[pixel][channel] = static_cast<std::uint8_t>(std::clamp(texture[pixel].g + level, 0, 255));
            });
    }
    return full_scale;
}

/// The change in the weight of `term` that changes the displayed image by about one 8-bit code when the term is strong.
float compute_term_weight_per_code(int term, const IlluminationCurves& curves, float median_skylight,
                                   const TextureEncodingOptions& options) {
    std::vector<float> sensitivities;
    for (const BinIllumination& light : curves.bins) {
        const float strength = glm::length(light.terms[term]) / std::sqrt(3.0F);
        const float shadowed = average_channels(light.sky) * median_skylight;
        const float lit = shadowed + average_channels(light.sun) * median_skylight;
        const float light_per_weight =
            strength * scene::select_by_term_kind(term, median_skylight, median_skylight, 1.0F);
        const glm::vec3 base_light(scene::select_by_term_kind(term, shadowed, lit, shadowed));
        sensitivities.push_back(light_per_weight * std::sqrt(compute_display_weight(base_light).x));
    }
    return 1 / (options.codes_per_display_unit * math::compute_quantile(sensitivities, options.term_strength_quantile) +
                kTextureRangeEpsilon);
}

/// Quantises the weights of `term` uniformly, in steps of at least `min_step`, and writes the nearest stored code of
/// each level to `codes`. Returns the weight of the largest code.
float encode_term_plane(const Image<PixelWeights>& weights, int term, float min_step,
                        const Image<std::uint8_t>& sky_mask, const TextureEncodingOptions& options,
                        Image<std::uint8_t>& codes) {
    const float maximum = estimate_robust_maximum(
        sky_mask, options, [&](std::size_t pixel) { return std::abs(weights[pixel].terms[term]); });
    const float full_scale = std::max(options.term_headroom * maximum, min_step);
    const int max_level = static_cast<int>(std::min(full_scale / min_step, options.max_term_step_count));
    const float step = full_scale / static_cast<float>(max_level);
    const auto decode_weight = [&](int code) {
        return full_scale * shared::decode_term_weights(glm::vec4(static_cast<float>(code) / 255)).x;
    };
    std::vector<std::uint8_t> code_by_level(2 * max_level + 1);
    for (int i = 0, code = 0; i <= 2 * max_level; ++i) {
        while (code < 255 &&
               decode_weight(code) + decode_weight(code + 1) < 2 * step * static_cast<float>(i - max_level))
            ++code;
        code_by_level[i] = static_cast<std::uint8_t>(code);
    }
    codes = Image<std::uint8_t>(weights.size());
    quantise_plane(
        sky_mask, options.term_dead_zone,
        [&](int pixel) { return std::clamp(weights[pixel].terms[term], -full_scale, full_scale) / step; },
        [&](int pixel, int level) {
            codes[pixel] = code_by_level[std::clamp(level, -max_level, max_level) + max_level];
        });
    return full_scale;
}

/// Encodes shift in x and tilt in y.
Image<glm::u16vec2> encode_orientation_texture(const Image<PixelParameters>& parameters,
                                               const Image<std::uint8_t>& sky_mask,
                                               const TextureEncodingOptions& options) {
    constexpr int kMaxCode = 65535;
    constexpr int kZeroAngleCode = 32768;
    Image<glm::u16vec2> texture(parameters.size());
    const auto encode_angle = [&](int component, int step_codes, auto get_radians) {
        const float steps_per_radian = kMaxCode / (2 * shared::kPi) / static_cast<float>(step_codes);
        quantise_plane(
            sky_mask, options.orientation_dead_zone, [&](int pixel) { return steps_per_radian * get_radians(pixel); },
            [&](int pixel, int level) {
                texture[pixel][component] =
                    static_cast<std::uint16_t>(std::clamp(kZeroAngleCode + level * step_codes, 0, kMaxCode));
            });
    };
    encode_angle(0, options.shift_step_codes,
                 [&](int pixel) { return std::remainder(parameters[pixel][kShift], 2 * shared::kPi); });
    encode_angle(1, options.tilt_step_codes, [&](int pixel) { return std::atan(parameters[pixel][kTanTilt]); });
    return texture;
}

float estimate_median_skylight(const Image<PixelWeights>& weights, const TextureEncodingOptions& options) {
    std::vector<float> skylights;
    const std::size_t stride = weights.size().area() / options.skylight_sample_count + 1;
    for (std::size_t pixel = 0; pixel < weights.size().area(); pixel += stride) {
        if (weights[pixel].skylight.g > options.min_skylight)
            skylights.push_back(average_channels(weights[pixel].skylight));
    }
    return math::compute_quantile(skylights, 0.5, options.default_skylight);
}

}  // namespace

void encode_textures(const Image<PixelWeights>& weights, const Image<PixelParameters>& parameters,
                     const Image<std::uint8_t>& sky_mask, IlluminationCurves& curves, scene::TimelapseScene& scene,
                     const TextureEncodingOptions& options) {
    // White-balancing to the mean daylight leaves the surfaces' own colours in the skylight and sunlight images.
    math::WeightedMean<glm::vec3> daylight;
    for (const BinIllumination& light : curves.bins)
        daylight.add(light.sky + options.white_point_sun_weight * light.sun, light.daylight_weight);
    const glm::vec3 white_point = 1.0F / daylight.get_mean();
    const float median_skylight = estimate_median_skylight(weights, options);

    std::array<Image<std::uint8_t>, shared::kTermCount> term_codes;
    std::array<float, shared::kTermCount> term_scales{};
    glm::vec3 sky_scale;
    glm::vec3 sun_scale;
    parallel_for(3 + shared::kTermCount, [&](int task) {
        if (task == 0) {
            sky_scale =
                encode_colour_texture(weights, &PixelWeights::skylight, white_point, sky_mask, options, scene.skylight);
        } else if (task == 1) {
            sun_scale =
                encode_colour_texture(weights, &PixelWeights::sunlight, white_point, sky_mask, options, scene.sunlight);
        } else if (task == 2) {
            scene.orientation = encode_orientation_texture(parameters, sky_mask, options);
        } else {
            const int term = task - 3;
            const float min_step =
                options.term_step_codes * compute_term_weight_per_code(term, curves, median_skylight, options);
            term_scales[term] = encode_term_plane(weights, term, min_step, sky_mask, options, term_codes[term]);
        }
    });
    scene.term_weights = Image<scene::TermWeightCodes>(weights.size());
    for (std::size_t pixel = 0; pixel < weights.size().area(); ++pixel) {
        scene.skylight[pixel].a = sky_mask[pixel];
        for (int term = 0; term < shared::kTermCount; ++term)
            scene.term_weights[pixel][term / 4][term % 4] = term_codes[term][pixel];
    }
    for (BinIllumination& light : curves.bins) {
        light.sky *= sky_scale;
        light.sun *= sun_scale;
        for (int term = 0; term < shared::kTermCount; ++term)
            light.terms[term] *=
                term_scales[term] * scene::select_by_term_kind(term, sky_scale, sun_scale, glm::vec3(1));
    }
    for (int i = 0; i < scene::TimelapseScene::kLobeSampleCount; ++i) {
        scene.lobe[i] = curves.lobe.evaluate(
            std::cos(shared::decode_angle(static_cast<float>(i) / scene::TimelapseScene::kLobeSampleCount)));
    }
}

}  // namespace lume::timelapse
