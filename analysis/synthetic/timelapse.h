#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "engine/core/progress.h"
#include "engine/media/sequence/frame_source.h"

namespace lume::synthetic {

/// Camera and weather effects that the factorisation's model omits. All are off by default.
struct Degradations {
    /// The standard deviation of pixel noise, in 8-bit steps.
    float noise_sigma = 0;
    /// The standard deviation of each frame's random translation. It also adds a small rotation.
    float shake_px = 0;
    /// The linear translation between the first frame and the last.
    float drift_px = 0;
    /// The standard deviations of each frame's gain, and of its red and blue gains.
    float exposure_flicker_stops = 0;
    float white_balance_flicker_stops = 0;
    /// Whether the gain compensates for most of the change in daylight, by up to four stops.
    bool auto_exposure = false;
    /// 0 is plain sRGB, 1 a strong S-curve.
    float tone_curve = 0;
    /// The approximate fraction of the time in which clouds attenuate the sun.
    float cloudy_fraction = 0;
    /// Time-varying haze. At 1, its peak opacity is about 1/8 at the far side of the square.
    float haze = 0;
    int pedestrian_count = 0;
    /// Specular highlights on copper, glass, water and paving.
    bool gloss = false;
    bool night_lights = false;
    bool overcast = false;
    /// The width of a black bar on the left and on the right.
    int black_bars_px = 0;
    /// The time of day, in white on black at the top left.
    bool burned_in_clock = false;
    /// Whether the view contains only the ground and the base of the buildings.
    bool no_sky = false;
    /// Whether frame intervals vary by up to a third, with two longer gaps in each day.
    bool uneven_spacing = false;
};

struct SyntheticTimelapseOptions {
    Size size{160, 96};
    int frames_per_day = 48;
    /// Hours on the camera's clock. At the default date and location, the sun is up from about 6.3 to 18.3.
    double first_hour = 7.5;
    double last_hour = 17;
    /// Ascending days of 2025: 80 is near the March equinox, 172 the June solstice and 355 the December solstice.
    std::vector<int> days_of_year{80};
    math::GeoCoordinate location{43, 11.5};
    /// How far the camera's clock is ahead of UTC. The default is the nautical time zone of the longitude.
    std::optional<double> utc_offset_hours;
    /// At 1, the clouds take the whole day to cross the image.
    double cloud_speed = 1;
    Degradations degradations;
    int seed = 1;
};

/// A ray-traced time-lapse of a town square, with its ground truth. It shares neither shading nor solar position with
/// the model that is fitted to it. The ground truth has no camera effects and no pedestrians, and its `frame`
/// parameters may be fractional.
class SyntheticTimelapse {
public:
    explicit SyntheticTimelapse(const SyntheticTimelapseOptions& options);
    ~SyntheticTimelapse();
    SyntheticTimelapse(const SyntheticTimelapse&) = delete;
    SyntheticTimelapse& operator=(const SyntheticTimelapse&) = delete;

    [[nodiscard]] int frame_count() const;
    /// Renders a frame with all degradations, its capture time and its location.
    [[nodiscard]] media::Frame render_frame(int index) const;
    [[nodiscard]] std::vector<media::Frame> render_frames() const;
    /// Writes IMG_0000.jpg and so on, with EXIF time and location. Advances `progress` by one step per frame.
    void write_jpegs(const std::filesystem::path& directory, Progress& progress) const;
    void write_jpegs(const std::filesystem::path& directory) const;

    /// Returns the sky's coverage of each pixel, from 0 to 255.
    [[nodiscard]] Image<std::uint8_t> compute_sky_mask() const;
    /// Returns the normal (east, north, up) of the surface that covers most of each pixel, or zero in the sky.
    [[nodiscard]] Image<glm::vec3> compute_normals() const;
    /// Returns the unit vector (east, north, up) toward the sun.
    [[nodiscard]] glm::vec3 get_sun_direction(double frame) const;
    /// Returns 1 where the whole solar disc is visible, ignoring clouds, and 0 in cast shadow, on surfaces that face
    /// away, at night and in the sky.
    [[nodiscard]] Image<float> compute_sun_visibility(double frame) const;
    [[nodiscard]] Image<Rgb8> render_ground_truth(double frame) const;
    [[nodiscard]] Image<Rgb8> render_without_sun(double frame) const;
    [[nodiscard]] Image<Rgb8> render_without_shadows(double frame) const;
    /// Returns the translation of a frame's centre from the ground truth, rightward and downward.
    [[nodiscard]] glm::vec2 get_displacement_px(int index) const;
    /// Returns the gain that was applied to a frame's linear radiance.
    [[nodiscard]] glm::vec3 get_camera_gain(int index) const;

private:
    struct State;
    std::unique_ptr<const State> state_;
};

}  // namespace lume::synthetic
