#pragma once

#include "analysis/timelapse/shadows/shadow_edges.h"

namespace lume::timelapse {

struct TransitionInterpolationOptions {
    /// An edge is left unchanged if its width exceeds that of a single partly lit frame by more than this: it is then
    /// partly lit in both frames, and already timed accurately.
    float max_excess_width_bins = 0.3F;
    /// An edge further than this from the midpoint of its two frames was observed partly lit in one of them.
    float min_observed_offset_bins = 0.05F;
    /// In a band with one border, at a distance of d pixels, the edge is timed
    /// open_band_max_bins * d / (d + open_band_half_distance_pixels) from that border's frame.
    float open_band_max_bins = 0.6F;
    float open_band_half_distance_pixels = 6;
    /// Width of an unobserved penumbra in a band with two borders.
    float penumbra_pixels = 3;
    /// Width of an unobserved penumbra in any other band.
    float open_band_penumbra_bins = 0.6F;
    /// Lower bound of the observed visibility's distance from 0.5, which the width is divided by.
    float min_visibility_margin = 0.02F;
};

/// Assigns sub-frame times to `edges`, whose bins must be single frames. Between two frames a shadow boundary sweeps a
/// band of pixels, and neither frame shows when it passed each one. This interpolates the time from the pixel's
/// distances to the band's two borders, so that the boundary moves continuously in playback.
void interpolate_transition_times(ShadowEdges& edges, const TransitionInterpolationOptions& options);

}  // namespace lume::timelapse
