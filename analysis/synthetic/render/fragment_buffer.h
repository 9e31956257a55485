#pragma once

#include <span>
#include <vector>

#include "analysis/synthetic/render/shift_lens_camera.h"
#include "engine/core/image.h"

namespace lume::synthetic {

/// The part of one pixel that one surface covers.
struct Fragment {
    const Solid* solid;
    glm::vec3 point;
    glm::vec3 normal;
    glm::vec3 albedo;
    /// The fraction of the pixel's area.
    float coverage;
    /// From the camera, in metres.
    float distance;
    /// Irradiance from the sky and from other surfaces, relative to that of unoccluded ground.
    glm::vec3 ambient{0};
    /// Emitted and reflected radiance when the lamps are on.
    glm::vec3 night_radiance{0};
};

/// A G-buffer with any number of fragments per pixel. It holds everything that is constant over time, so that the
/// scene is traced once.
class FragmentBuffer {
public:
    /// `solids` must outlive it. Fragment::night_radiance is computed only if `with_lamps` is true.
    FragmentBuffer(std::span<const Solid> solids, const ShiftLensCamera& camera, Size size, bool with_lamps);

    [[nodiscard]] Size size() const { return size_; }
    /// In descending order of coverage. The rest of the pixel is sky.
    [[nodiscard]] std::span<const Fragment> get_fragments(int x, int y) const {
        const Row& row = rows_[y];
        return {row.fragments.data() + row.pixel_offsets[x], row.fragments.data() + row.pixel_offsets[x + 1]};
    }
    [[nodiscard]] float compute_sky_coverage(int x, int y) const;

private:
    struct Row {
        std::vector<Fragment> fragments;
        std::vector<std::size_t> pixel_offsets{0};
    };

    [[nodiscard]] glm::vec3 filter_ambient(const Fragment& fragment, int x, int y) const;

    Size size_;
    std::vector<Row> rows_;
};

}  // namespace lume::synthetic
