#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/files.h"
#include "engine/core/image.h"
#include "engine/math/solar_position.h"
#include "engine/scene/scene_origin.h"
#include "shaders/shared/timelapse_model.h"

namespace lume::scene {

/// The basis curves and the sun position at one frame. Colours are linear RGB, with exposure flicker removed.
struct FrameLight {
    /// The skylight basis curve Hsky, and the sunlight colour G.
    glm::vec3 sky{0};
    glm::vec3 sun{0};
    std::array<glm::vec3, shared::kTermCount> term_colours{};
    /// Factor that converts the deflickered image to the frame as captured.
    glm::vec3 exposure{1};
    math::EquatorialDirection sun_position;
    /// Seconds since 1970 on the camera's clock. Valid only if TimelapseScene::has_timestamps.
    double clock_seconds = 0;
};

inline constexpr int kFirstGlowTerm = shared::kSkyTermCount + shared::kSunTermCount;

/// Returns `sky`, `sun` or `glow`, according to the kind of the extra term with index `term`.
template <typename Value>
[[nodiscard]] constexpr Value select_by_term_kind(int term, Value sky, Value sun, Value glow) {
    return term < shared::kSkyTermCount ? sky : term < kFirstGlowTerm ? sun : glow;
}

/// Four sunlit intervals, each a pair of 16-bit edge codes, in the layout of shared::compute_sun_visibility.
using SunlitIntervals = glm::uvec4;
/// The code of an unused edge, whose time is beyond the span.
inline constexpr unsigned kUnusedEdgeCode = 0xFFF0;
inline constexpr SunlitIntervals kNeverSunlit{kUnusedEdgeCode << 16 | kUnusedEdgeCode};

/// Returns the code of the edge with index `edge` (0 to 7). Even edges start a sunlit interval, and odd edges end it.
[[nodiscard]] inline unsigned get_edge_code(const SunlitIntervals& intervals, int edge) {
    return intervals[edge / 2] >> (edge % 2 * 16) & 0xFFFF;
}
inline void set_edge_code(SunlitIntervals& intervals, int edge, unsigned code) {
    intervals[edge / 2] ^= (get_edge_code(intervals, edge) ^ code) << (edge % 2 * 16);
}

/// The sunlit intervals of each pixel over an inclusive frame range, usually one day. Spans are contiguous.
struct ShadowSpan {
    int first_frame = 0;
    int last_frame = 0;
    Image<SunlitIntervals> intervals;
};

/// Low-resolution images of the sky as captured. They cover the top of the frame, and are inpainted below the skyline.
struct SkyImages {
    /// The images cover the scene's full width, and this fraction of its height from the top.
    float height_fraction = 1;
    /// Evenly spaced from the first frame to the last: one per frame, unless the sequence is very long. Empty if the
    /// scene has no sky.
    std::vector<Image<Rgb8>> images;
};

/// The error and the diagnostics of the factorisation.
struct FitSummary {
    /// RMS difference between model and footage, divided by the footage's mean, over the sRGB-encoded non-sky pixels.
    float relative_rms_error = 0;
    /// User-facing messages about properties of the footage that degrade the result. Empty if there are none.
    std::vector<std::string> warnings;
};

using TermWeightCodes = std::array<Rgba8, 2>;

/// A factored time-lapse. shaders/shared/timelapse_model.h defines the model and the encoding of the textures.
struct TimelapseScene {
    static constexpr int kLobeSampleCount = 128;

    /// Wsky in rgb, the sky mask in a.
    Image<Rgba8> skylight;
    /// Wsun in rgb; a is unused.
    Image<Rgba8> sunlight;
    /// Shift and tilt: the hour angle and the declination of the surface's normal.
    Image<glm::u16vec2> orientation;
    Image<TermWeightCodes> term_weights;
    std::vector<ShadowSpan> shadow_spans;
    SkyImages sky;
    /// Empty, or one JPEG per frame of 128 + (footage - model) / 2, in 8-bit sRGB values at the frame's exposure.
    std::vector<Bytes> residual_jpegs;

    std::vector<FrameLight> frames;
    /// The lobe B. Sample i is at shared::compute_lobe_coordinate() = i / kLobeSampleCount. It is negative where the
    /// surface faces away from the sun.
    std::array<float, kLobeSampleCount> lobe{};
    /// The sun's typical hour angle step between consecutive frames, which converts a shift to a frame offset.
    float radians_per_frame = 0;
    /// A nominal value unless `has_location`.
    float latitude_degrees = 40;
    bool has_location = false;
    bool has_timestamps = false;
    /// Whether tilts were measured from several seasons. Otherwise they are the paper's pseudo-normals (section 6.4).
    bool has_measured_normals = false;
    FitSummary fit_summary;
    SceneOrigin origin;

    [[nodiscard]] Size size() const { return skylight.size(); }
    [[nodiscard]] int frame_count() const { return static_cast<int>(frames.size()); }
};

}  // namespace lume::scene
