#include "tests/analysis/timelapse/factor_fixture.h"

#include <array>
#include <cmath>
#include <format>
#include <vector>

#include "engine/math/statistics.h"
#include "engine/media/image/image_io.h"
#include "engine/media/metadata/exif.h"
#include "engine/scene/timelapse/sampling.h"
#include "shaders/shared/colour.h"

namespace lume::test {
namespace {

/// The centres of seven equal parts of the sequence.
std::vector<int> select_measured_frames(int frame_count) {
    std::vector<int> frames;
    for (int numerator = 1; numerator < 14; numerator += 2) frames.push_back(numerator * frame_count / 14);
    return frames;
}

template <typename Visit>
void for_each_ground_pixel(const Image<std::uint8_t>& sky_mask, Visit visit) {
    for (int y = 0; y < sky_mask.height(); ++y) {
        for (int x = 0; x < sky_mask.width(); ++x) {
            if (sky_mask(x, y) == 0) visit(x, y);
        }
    }
}

/// The median of `get_error_radians(true_normal, surface)` over the pixels that are lit in three measured frames or
/// more.
template <typename GetError>
float compute_median_error_degrees(const FactorFixture& fixture, GetError get_error_radians) {
    Image<float> lit_counts(fixture.scene.size());
    for (const int frame : select_measured_frames(fixture.scene.frame_count())) {
        const Image<float> visibility = fixture.truth.compute_sun_visibility(frame);
        for (std::size_t pixel = 0; pixel < lit_counts.size().area(); ++pixel) lit_counts[pixel] += visibility[pixel];
    }
    const Image<glm::vec3> normals = fixture.truth.compute_normals();
    std::vector<float> errors;
    for_each_ground_pixel(fixture.truth.compute_sky_mask(), [&](int x, int y) {
        if (lit_counts(x, y) > 2.5F)
            errors.push_back(
                glm::degrees(get_error_radians(normals(x, y), scene::decode_surface_factors(fixture.scene, x, y))));
    });
    return math::compute_quantile(errors, 0.5, 180.0F);
}

}  // namespace

FactorFixture::FactorFixture(const synthetic::SyntheticTimelapseOptions& footage_options,
                             const timelapse::FactorOptions& factor_options, Metadata metadata)
    : truth(footage_options), latitude_degrees_(static_cast<float>(footage_options.location.latitude_degrees)) {
    if (metadata == Metadata::kComplete) {
        truth.write_jpegs(directory.path());
    } else {
        // A camera clock that was never set typically starts on 1 January of a year such as 2000.
        constexpr double kYear2000Seconds = 946684800;
        const double start_seconds = *truth.render_frame(0).capture.clock_seconds;
        for (int frame = 0; frame < truth.frame_count(); ++frame) {
            const auto [image, capture] = truth.render_frame(frame);
            const Bytes exif = metadata == Metadata::kUnsetClock
                                   ? media::encode_exif({1, kYear2000Seconds + *capture.clock_seconds - start_seconds})
                                   : Bytes();
            write_file(directory / std::format("{}.jpg", frame), media::encode_jpeg(image, 95, exif));
        }
    }
    scene = factor_again(factor_options);
}

media::FrameSource FactorFixture::open_footage() const {
    return {{&directory.path(), 1}, {}};
}

scene::TimelapseScene FactorFixture::factor_again(const timelapse::FactorOptions& options) const {
    media::FrameSource footage = open_footage();
    Progress progress;
    return timelapse::factor_footage(footage, options, progress);
}

float FactorFixture::measure_shadow_error(double frame_offset) const {
    // Of the truly shadowed pixels, and of the truly lit ones.
    std::array<math::WeightedMean<float>, 2> error_rates;
    const Image<std::uint8_t> sky_mask = truth.compute_sky_mask();
    for (const int frame : select_measured_frames(scene.frame_count())) {
        const Image<float> expected = truth.compute_sun_visibility(frame + frame_offset);
        const scene::TimelapseEvaluator sampler(scene, frame + frame_offset);
        for_each_ground_pixel(sky_mask, [&](int x, int y) {
            const bool is_lit = expected(x, y) > 0.5F;
            if (std::abs(expected(x, y) - 0.5F) > 0.49F)
                error_rates[is_lit ? 1 : 0].add((sampler.compute_visibility(x, y) > 0.5F) != is_lit ? 1 : 0);
        });
    }
    return (error_rates[0].get_mean() + error_rates[1].get_mean()) / 2;
}

float FactorFixture::measure_relighting_error(float sun_visibility,
                                              Image<Rgb8> (synthetic::SyntheticTimelapse::*render_expected)(double)
                                                  const) const {
    math::WeightedMean<float> squared_error;
    math::WeightedMean<float> brightness;
    const Image<std::uint8_t> sky_mask = truth.compute_sky_mask();
    for (const int frame : select_measured_frames(scene.frame_count())) {
        const Image<Rgb8> expected_image = (truth.*render_expected)(frame);
        const scene::TimelapseEvaluator sampler(scene, frame);
        const glm::vec3 exposure = scene.frames[frame].exposure / truth.get_camera_gain(frame);
        for_each_ground_pixel(sky_mask, [&](int x, int y) {
            const glm::vec3 expected = glm::vec3(expected_image(x, y)) / 255.0F;
            const glm::vec3 residual =
                shared::srgb_from_linear(glm::min(sampler.compute_colour(x, y, sun_visibility) * exposure, 1.0F)) -
                expected;
            squared_error.add(timelapse::average_channels(residual * residual));
            brightness.add(timelapse::average_channels(expected));
        });
    }
    return std::sqrt(squared_error.get_mean()) / brightness.get_mean();
}

float FactorFixture::measure_error_without_sun() const {
    return measure_relighting_error(0, &synthetic::SyntheticTimelapse::render_without_sun);
}

float FactorFixture::measure_error_without_shadows() const {
    return measure_relighting_error(1, &synthetic::SyntheticTimelapse::render_without_shadows);
}

float FactorFixture::measure_sky_mask_error() const {
    const Image<std::uint8_t> expected = truth.compute_sky_mask();
    math::WeightedMean<float> error_rate;
    for (std::size_t pixel = 0; pixel < expected.size().area(); ++pixel)
        error_rate.add(std::abs(expected[pixel] - scene.skylight[pixel].a) > 160 ? 1 : 0);
    return error_rate.get_mean();
}

float FactorFixture::measure_shift_error_degrees() const {
    const float latitude = glm::radians(latitude_degrees_);
    return compute_median_error_degrees(*this, [&](glm::vec3 normal, const shared::SurfaceFactors& surface) {
        const float expected_shift =
            std::atan2(-normal.x, normal.z * std::cos(latitude) - normal.y * std::sin(latitude));
        return std::abs(std::remainder(surface.shift - expected_shift, 2 * shared::kPi));
    });
}

float FactorFixture::measure_normal_error_degrees() const {
    return compute_median_error_degrees(*this, [&](glm::vec3 normal, const shared::SurfaceFactors& surface) {
        return std::acos(std::min(
            glm::dot(normal, math::to_enu_vector({surface.shift, surface.tilt}, scene.latitude_degrees)), 1.0F));
    });
}

std::string FactorFixture::join_warnings() const {
    std::string text;
    for (const std::string& warning : scene.fit_summary.warnings) text += warning + '\n';
    return text;
}

}  // namespace lume::test
