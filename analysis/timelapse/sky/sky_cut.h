#pragma once

#include <cstdint>

#include "analysis/timelapse/sky/static_edges.h"
#include "engine/core/image.h"

namespace lume::timelapse {

/// The inputs of the cut, all of one size.
struct SkyEvidence {
    /// The mean of the frames.
    LogColourImage mean;
    /// 0 outside the seeds, which are smooth regions of probable sky, and a different positive value in each.
    Image<int> seed_labels;
    /// Non-zero where most frames have an edge or texture, whether static or not.
    Image<std::uint8_t> is_textured;
    /// From measure_edge_consistency and measure_outline_consistency.
    Image<float> edge_consistency;
    Image<float> outline_consistency;
};

/// Costs are per pixel, or per pair of adjacent pixels. Their unit is the cost of one static edge pixel in the sky. An
/// excess is a log colour minus that of the nearest exposed seed pixel.
struct SkyCutOptions {
    /// An edge's confidence rises from 0 to 1 over this range of consistency.
    float min_consistency = 0.45F;
    float max_consistency = 0.85F;
    /// The confidence, and the edge's cost in the sky, are at least a value that rises over this range of outline
    /// consistency. A sharp outline is never taken for a cloud.
    float min_outline_consistency = 0.4F;
    float max_outline_consistency = 0.6F;
    /// The consistency is multiplied by `ridge_gain` at a possible ridge: an edge below which the log colour is darker
    /// than the sky above, and than its continued gradient, by `min_ridge_step`. The two sides are sampled this far
    /// from the edge, in pixels.
    float ridge_gain = 1.6F;
    float min_ridge_step = 0.005F;
    int side_offset_pixels = 2;
    /// An edge is horizontal below this slope.
    float max_horizontal_slope = 0.7F;
    /// A horizontal edge's consistency rises from 0 to its full value over this range of the RMS step in log colour
    /// between its sides, less the gradient above it. A wire or a band of a codec has no such step.
    float min_step = 0.006F;
    float max_step = 0.016F;
    /// A pixel is exposed unless an edge of more than this confidence lies between it and the top of the last seed
    /// above it, or else of the image. Gaps in the edges are closed horizontally, with this radius.
    float min_occluding_confidence = 0.5F;
    int closing_radius_pixels = 5;

    /// The cost of labelling an exposed seed pixel as ground.
    float exposed_seed_cost = 0.1F;
    /// The same for other seed pixels, where the seed may have leaked into a hazy hill or a bright wall. The reciprocal
    /// is the height, in pixels, of the smooth area that outweighs one edge, such as a contrail or a band of a codec.
    float occluded_seed_cost = 0.02F;
    /// The same for an exposed, textured pixel, which is probably a moving cloud. It applies above this blue excess,
    /// which excludes swaying foliage.
    float moving_cloud_cost = 0.06F;
    float min_cloud_blue_excess = -0.2F;
    /// The cost of labelling any other pixel as sky.
    float unseeded_cost = 0.002F;

    /// The edge of a slow cloud is static where it is parallel to the cloud's motion. An edge's cost in the sky is
    /// multiplied by `cloud_edge_weight` if it is horizontal, is no ridge, and has more than this red excess.
    float min_cloud_red_excess = 0.03F;
    float cloud_edge_weight = 0.15F;

    /// The cost of the boundary along a static edge, and where there is none.
    float edge_boundary_cost = 0.02F;
    float smooth_boundary_cost = 0.7F;
    /// The additional cost of ground directly above sky, which is more often a slow cloud than an overhang.
    float overhang_cost = 0.8F;
};

/// Returns 255 for sky and 0 for ground. With c for edge confidence, it finds the exact minimum of
///
///     E = sum over sky p of (c(p) * (cloud_edge_weight to 1) + (0 or unseeded_cost))
///       + sum over ground p of (0, exposed_seed_cost, occluded_seed_cost or moving_cloud_cost)
///       + sum over adjacent sky p, ground q of (lerp(smooth_boundary_cost, edge_boundary_cost, c(q))
///                                               + overhang_cost if q is above p),
///
/// and keeps the components that contain an exposed seed pixel. The sky therefore passes through moving clouds, ends at
/// the first static edge however faint, and does not leak through the gaps in that edge.
[[nodiscard]] Image<std::uint8_t> cut_sky_region(const SkyEvidence& evidence, const SkyCutOptions& options);

}  // namespace lume::timelapse
