#include "analysis/shapetime/mrf/markov_field.h"

#include <gtest/gtest.h>

#include <random>

#include "analysis/shapetime/labeling/front_costs.h"
#include "analysis/shapetime/mrf/label_regions.h"

namespace lume {
namespace {

shapetime::MarkovField make_random_field(Size size, int label_count, int max_pairwise_cost, std::mt19937& random) {
    const auto make_plane = [&](int max_value) {
        return map_pixels(scene::LayerAssignment(size),
                          [&](std::uint8_t) { return static_cast<std::uint8_t>(random() % (max_value + 1)); });
    };
    shapetime::MarkovField field;
    for (int i = 0; i < label_count; ++i) {
        field.unary_costs.push_back(make_plane(255));
        field.pairwise_costs.push_back({make_plane(max_pairwise_cost), make_plane(max_pairwise_cost)});
    }
    return field;
}

int compute_energy(const shapetime::MarkovField& field, const scene::LayerAssignment& labels) {
    int energy = 0;
    for (int y = 0; y < labels.height(); ++y) {
        for (int x = 0; x < labels.width(); ++x) {
            const int label = labels(x, y);
            const int left = labels(std::max(x - 1, 0), y);
            const int above = labels(x, std::max(y - 1, 0));
            energy += field.unary_costs[label](x, y);
            if (left != label)
                energy +=
                    std::min(field.pairwise_costs[label].horizontal(x, y), field.pairwise_costs[left].horizontal(x, y));
            if (above != label)
                energy +=
                    std::min(field.pairwise_costs[label].vertical(x, y), field.pairwise_costs[above].vertical(x, y));
        }
    }
    return energy;
}

/// Returns the minimum energy over all labellings, and the number of labellings that attain it.
std::pair<int, int> minimise_by_enumeration(const shapetime::MarkovField& field) {
    scene::LayerAssignment labels(field.unary_costs[0].size());
    std::pair best{INT32_MAX, 0};
    for (std::size_t carry = 0; carry < labels.size().area();) {
        const int energy = compute_energy(field, labels);
        if (energy <= best.first) best = {energy, energy == best.first ? best.second + 1 : 1};
        for (carry = 0; carry < labels.size().area() && ++labels[carry] == field.unary_costs.size(); ++carry)
            labels[carry] = 0;
    }
    return best;
}

TEST(BeliefPropagation, IsExactOnAChain) {
    std::mt19937 random(1);
    analysis::VolumeBuffer memory;
    int compared_count = 0;
    for (int trial = 0; trial < 60; ++trial) {
        const shapetime::MarkovField field =
            make_random_field(trial % 2 == 0 ? Size{7, 1} : Size{1, 7}, 4, 255, random);
        const auto [min_energy, minimum_count] = minimise_by_enumeration(field);
        // Per-pixel beliefs cannot break a tie between two optimal labellings consistently.
        if (minimum_count > 1) continue;
        EXPECT_EQ(compute_energy(field, shapetime::propagate_beliefs(field, 1, memory)), min_energy);
        ++compared_count;
    }
    EXPECT_GT(compared_count, 50);
}

TEST(BeliefPropagation, IsNearOptimalOnASmallGrid) {
    std::mt19937 random(2);
    analysis::VolumeBuffer memory;
    int exact_count = 0;
    for (int trial = 0; trial < 40; ++trial) {
        const shapetime::MarkovField field = make_random_field({3, 3}, 3, 120, random);
        const int min_energy = minimise_by_enumeration(field).first;
        const int energy = compute_energy(field, shapetime::propagate_beliefs(field, 4, memory));
        EXPECT_LE(energy, min_energy * 11 / 10);
        exact_count += energy == min_energy ? 1 : 0;
    }
    EXPECT_GE(exact_count, 34);
}

TEST(BeliefPropagation, PropagatesOnePixelsCostAcrossTiles) {
    constexpr Size kSize{75, 41};
    shapetime::MarkovField field{
        {settings::kMaxShapeLayerCount, scene::LayerAssignment(kSize)},
        {settings::kMaxShapeLayerCount, {scene::LayerAssignment(kSize, 50), scene::LayerAssignment(kSize, 50)}}};
    for (int i = 0; i + 1 < settings::kMaxShapeLayerCount; ++i) field.unary_costs[i](74, 40) = 20;
    analysis::VolumeBuffer memory;
    EXPECT_TRUE(shapetime::propagate_beliefs(field, 1, memory) ==
                scene::LayerAssignment(kSize, settings::kMaxShapeLayerCount - 1));
}

TEST(FrontProbability, MatchesMonteCarloEstimate) {
    const std::array disparities{10.0F, 10.6F};
    const std::array sigmas{0.8F, 0.3F};
    std::mt19937 random(3);
    std::normal_distribution<float> first_distribution(disparities[0], sigmas[0]);
    std::normal_distribution<float> second_distribution(disparities[1], sigmas[1]);
    double sampled_probability = 0;
    for (int i = 0; i < 50000; ++i)
        sampled_probability += first_distribution(random) > second_distribution(random) ? 1 / 50000.0 : 0;
    std::array<float, 2> costs_nats{};
    shapetime::compute_front_costs(disparities, sigmas, 100, costs_nats);
    EXPECT_NEAR(std::exp(-costs_nats[0]), sampled_probability, 0.01);
    EXPECT_NEAR(std::exp(-costs_nats[1]), 1 - sampled_probability, 0.01);
}

TEST(LabelRegions, RemovesOnlyRegionsBelowMinArea) {
    scene::LayerAssignment labels({20, 20}, 1);
    for (int i = 0; i < 20; ++i) labels(15, i) = 2;
    const scene::LayerAssignment expected = labels;
    labels(0, 0) = labels(5, 5) = labels(6, 5) = 3;
    shapetime::remove_small_regions(labels, 10);
    EXPECT_TRUE(labels == expected);
}

}  // namespace
}  // namespace lume
