#pragma once

#include <array>
#include <cstddef>

namespace lume::timelapse {

/// Quantisation of shadow edges. A step is 1 / shared::kShadowStepsPerSpan of a shadow span.
struct EdgeCodecOptions {
    /// Time quanta per bin. Finer quanta would only store noise, and coarser ones make a moving edge ragged.
    float quanta_per_bin = 5;
    /// Largest time quantum, in steps.
    float max_quantum_steps = 3;
    /// Smallest edge width, in time quanta.
    float min_width_quanta = 1.5F;
};

/// Converts the shadow edges of one span to and from the scene's 16-bit codes: 12 bits of time, then 4 bits of width.
class EdgeCodec {
public:
    static constexpr int kCodeBits = 16;
    static constexpr int kWidthBits = 4;
    static constexpr unsigned kCodeMask = (1U << kCodeBits) - 1;
    static constexpr unsigned kWidthMask = (1U << kWidthBits) - 1;

    /// `bin_count` is the number of time bins in the span.
    EdgeCodec(std::size_t bin_count, const EdgeCodecOptions& options);

    /// A `time_steps` far below the span encodes "before the span", and one far above it encodes "never".
    [[nodiscard]] unsigned encode(float time_steps, float width_steps) const;

    /// Both return steps.
    [[nodiscard]] static unsigned decode_time(unsigned code) { return code >> kWidthBits; }
    [[nodiscard]] static float decode_width(unsigned code) { return kWidthSteps[code & kWidthMask]; }

private:
    using WidthTable = std::array<float, kWidthMask + 1>;
    /// shared::decode_edge_width of each width code.
    static const WidthTable kWidthSteps;

    float quantum_steps_;
    float min_width_steps_;
};

}  // namespace lume::timelapse
