#pragma once

#include "engine/scene/timelapse/timelapse_scene.h"
#include "engine/settings/settings.h"
#include "viewer/ui/widgets/plot_area.h"

namespace lume::ui {

/// Plots the luminance of the sun and of the sky against the frame index, each normalised to its maximum.
void plot_light_curves(const scene::TimelapseScene& scene, const PlotArea& plot);

/// Plots the fitted sun curve and the curve with gloss added. A drag sets the amount and offset of the gloss peak.
void draw_sun_curve_editor(const scene::TimelapseScene& scene, settings::Settings& settings);

/// Plots the appearance profile of `pixel` over the day that contains `frame`, with its sky and sun terms (Sunkavalli
/// et al. 2007, figure 4). A drag sets `frame`.
void plot_appearance_profile(const scene::TimelapseScene& scene, glm::ivec2 pixel, double& frame);

}  // namespace lume::ui
