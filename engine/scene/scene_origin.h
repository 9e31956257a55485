#pragma once

#include <cstdint>
#include <vector>

namespace lume::scene {

/// Identifies one frame of footage: a hash of its file's content and, in a video, of its index.
using FrameId = std::uint64_t;

/// The footage that a scene was computed from. It holds only content hashes, so it is independent of paths, file names
/// and --max-size, and reveals no path or location.
struct SceneOrigin {
    /// Hash of the set of input files, whichever of their frames the scene uses.
    std::uint64_t fingerprint = 0;
    /// The position in the footage of each scene frame. Scenes of different subsets of one sequence have different
    /// fingerprints, but the same ID for each frame that they have in common.
    std::vector<FrameId> frame_ids;
    /// OutputMarker::checksum of each input file that was itself rendered, sorted, so that no render replaces it.
    std::vector<std::uint32_t> marker_checksums;

    /// True for a scene of format version 1, or one that was not computed from files.
    [[nodiscard]] bool empty() const { return frame_ids.empty(); }

    friend bool operator==(const SceneOrigin&, const SceneOrigin&) = default;
};

}  // namespace lume::scene
