#pragma once

#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec2.hpp>

namespace lume::synthetic {

/// Hashes three integers to a uniform value in [0, 1). It is stateless, so results do not depend on evaluation order.
[[nodiscard]] inline float hash_uniform(int a, int b = 0, int c = 0) {
    std::uint32_t bits = 0x9E3779B1U * a ^ 0x85EBCA77U * b ^ (0xC2B2AE3DU * c + 0x27D4EB2FU);
    for (int iteration = 0; iteration < 2; ++iteration) bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return static_cast<float>(bits >> 8) * 0x1p-24F;
}

/// Hashes three integers to an approximately normal value with mean 0 and standard deviation 1.
[[nodiscard]] inline float hash_normal(int a, int b, int c) {
    return 2 * (hash_uniform(a, b, 3 * c) + hash_uniform(a, b, 3 * c + 1) + hash_uniform(a, b, 3 * c + 2)) - 3;
}

/// Returns value noise in [0, 1) on the integer lattice. It repeats after `period`, which must be a power of two.
[[nodiscard]] inline float sample_value_noise(glm::vec2 position, int seed, int period = 1 << 16) {
    const glm::vec2 cell = glm::floor(position);
    const glm::vec2 fraction = glm::smoothstep(0.0F, 1.0F, position - cell);
    const auto hash_corner = [&](int dx, int dy) {
        return hash_uniform((static_cast<int>(cell.x) + dx) & (period - 1),
                            (static_cast<int>(cell.y) + dy) & (period - 1), seed);
    };
    return glm::mix(glm::mix(hash_corner(0, 0), hash_corner(1, 0), fraction.x),
                    glm::mix(hash_corner(0, 1), hash_corner(1, 1), fraction.x), fraction.y);
}

}  // namespace lume::synthetic
