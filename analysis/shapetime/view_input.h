#pragma once

#include <vector>

#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

/// The layers of one camera. Each vector is indexed by layer.
struct ViewInput {
    std::vector<Image<Rgb8>> images;
    std::vector<analysis::DisparityMap> disparity_maps;
    /// 255 on the subject, else 0. If empty, the subject is segmented automatically.
    std::vector<Mask> masks;
};

}  // namespace lume::shapetime
