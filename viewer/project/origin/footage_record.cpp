#include "viewer/project/origin/footage_record.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>
#include <unordered_map>

#include "engine/media/metadata/content_hash.h"

namespace lume::project {
namespace {

constexpr std::size_t kSampledFrameCount = 128;

/// From a frame index in the recorded scene to the index of the same frame in the current one. Strictly increasing.
using FrameMatches = std::map<double, double>;

std::uint64_t hash_image(const Image<Rgba8>& image, std::uint64_t seed) {
    constexpr std::size_t kMaxSampleCount = 1 << 16;
    for (const Rgba8 pixel : image.pixels() | std::views::stride(image.size().area() / kMaxSampleCount + 1))
        seed = media::combine_hashes(seed, std::bit_cast<std::uint32_t>(pixel));
    return seed;
}

std::uint64_t hash_content(const scene::TimelapseScene& scene) {
    std::uint64_t hash = hash_image(scene.sunlight, hash_image(scene.skylight, media::kFnvOffsetBasis));
    for (const scene::FrameLight& light : scene.frames)
        hash = media::combine_hashes(hash, std::bit_cast<std::uint32_t>(light.sky.g));
    return hash;
}

std::uint64_t hash_content(const scene::ShapeScene& scene) {
    std::uint64_t hash = media::kFnvOffsetBasis;
    for (const scene::ShapeLayer& layer : scene.views.front().layers) hash = hash_image(layer.image, hash);
    return hash;
}

auto get_frame_settings() {
    return settings::get_settings_registry() | std::views::filter([](const settings::Setting& setting) {
               return setting.type == settings::SettingType::kFrame;
           });
}

void transform_track(settings::KeyframeTrack& track, const std::function<double(double)>& convert) {
    for (settings::Keyframe& key : track | std::views::values) key.value = convert(std::get<double>(key.value));
}

std::vector<double> get_track_values(const settings::KeyframeTrack& track) {
    return track | std::views::values |
           std::views::transform([](const settings::Keyframe& key) { return std::get<double>(key.value); }) |
           std::ranges::to<std::vector>();
}

void transform_times(render::RenderState& state, const std::function<double(double)>& convert) {
    for (const settings::Setting& setting : get_frame_settings()) {
        const double frame = setting.get_number(state.settings);
        if (frame >= 0) setting.set_value(state.settings, convert(frame));
        const auto track = state.keyframes.tracks.find(setting.key);
        if (track != state.keyframes.tracks.end()) transform_track(track->second, convert);
    }
}

FrameMatches match_frames(const FootageRecord& record, const scene::SceneOrigin& origin) {
    constexpr int kAmbiguous = -1;
    std::unordered_map<scene::FrameId, int> index_by_id;
    for (const auto [index, id] : std::views::enumerate(origin.frame_ids)) {
        const auto [entry, is_new] = index_by_id.emplace(id, static_cast<int>(index));
        if (!is_new) entry->second = kAmbiguous;
    }
    FrameMatches matches;
    int previous_index = kAmbiguous;
    for (const auto& [recorded_index, id] : record.frame_ids) {
        const auto entry = index_by_id.find(id);
        if (entry == index_by_id.end() || entry->second <= previous_index) continue;
        matches[recorded_index] = previous_index = entry->second;
    }
    return matches;
}

/// Needs two matches. Outside them it extrapolates with their mean slope.
double interpolate_frame(const FrameMatches& matches, double frame) {
    const auto next = matches.upper_bound(frame);
    const bool is_outside = next == matches.begin() || next == matches.end();
    const auto& [from_low, to_low] = is_outside ? *matches.begin() : *std::prev(next);
    const auto& [from_high, to_high] = is_outside ? *matches.rbegin() : *next;
    return std::lerp(to_low, to_high, (frame - from_low) / (from_high - from_low));
}

bool is_same_scene(const FootageRecord& record, const scene::SceneOrigin& origin) {
    return record.frame_count == std::ssize(origin.frame_ids) &&
           std::ranges::all_of(record.frame_ids,
                               [&](const auto& entry) { return origin.frame_ids.at(entry.first) == entry.second; });
}

/// Brings a track that exceeds 0 to `last_frame` into that range. Keys inside the range keep their values if they are
/// known to follow the footage, unless clamping the others would freeze a segment.
void fit_track(settings::KeyframeTrack& track, double last_frame, bool follows_footage) {
    const auto clamp_frame = [&](double frame) { return std::clamp(frame, 0.0, last_frame); };
    const std::vector<double> values = get_track_values(track);
    const auto [min, max] = std::ranges::minmax(values);
    const auto clamps_to_same_frame = [&](double first, double second) {
        return first != second && clamp_frame(first) == clamp_frame(second);
    };
    if (!follows_footage) return transform_track(track, [&](double frame) { return frame / max * last_frame; });
    if (std::ranges::adjacent_find(values, clamps_to_same_frame) == values.end())
        return transform_track(track, clamp_frame);
    const bool is_disjoint = clamps_to_same_frame(min, max);
    const double low = is_disjoint ? 0 : clamp_frame(min);
    const double high = is_disjoint ? last_frame : clamp_frame(max);
    transform_track(track, [&](double frame) { return std::lerp(low, high, (frame - min) / (max - min)); });
}

void fit_tracks(render::RenderState& state, double last_frame, bool follows_footage,
                std::vector<std::string>& warnings) {
    for (const settings::Setting& setting : get_frame_settings()) {
        const auto track = state.keyframes.tracks.find(setting.key);
        if (track == state.keyframes.tracks.end()) continue;
        const auto [min, max] = std::ranges::minmax(get_track_values(track->second));
        if (min >= 0 && max <= last_frame) continue;
        warnings.push_back(
            std::format("{} cannot be {:g} in a keyframe, since the scene has frames 0 to {}; its keyframes were "
                        "adjusted to fit",
                        setting.key, min < 0 ? min : max, last_frame));
        fit_track(track->second, last_frame, follows_footage);
    }
}

}  // namespace

scene::SceneOrigin resolve_origin(const scene::Scene& scene) {
    return std::visit(
        [](const auto& typed_scene) {
            if (!typed_scene.origin.empty()) return typed_scene.origin;
            scene::SceneOrigin origin{.fingerprint = hash_content(typed_scene)};
            for (int index = 0; index < typed_scene.frame_count(); ++index)
                origin.frame_ids.push_back(media::combine_hashes(origin.fingerprint, index));
            return origin;
        },
        scene);
}

FootageRecord make_footage_record(const scene::SceneOrigin& origin, const render::RenderState& state) {
    FootageRecord record{origin.fingerprint, static_cast<int>(origin.frame_ids.size())};
    const auto add_frame = [&](double frame) {
        const auto index = static_cast<int>(std::clamp(frame, 0.0, record.frame_count - 1.0));
        record.frame_ids[index] = origin.frame_ids[index];
    };
    std::vector<int> sample(std::min(origin.frame_ids.size(), kSampledFrameCount));
    const auto get_id = [&](int index) { return origin.frame_ids[index]; };
    std::ranges::partial_sort_copy(std::views::iota(0, record.frame_count), sample, {}, get_id, get_id);
    std::ranges::for_each(sample, add_frame);
    add_frame(0);
    add_frame(record.frame_count - 1);
    render::RenderState copy = state;
    transform_times(copy, [&](double frame) {
        add_frame(std::floor(frame));
        add_frame(std::ceil(frame));
        return frame;
    });
    return record;
}

bool is_same_footage(const FootageRecord& record, const scene::SceneOrigin& origin) {
    return !record.empty() && (record.fingerprint == origin.fingerprint || match_frames(record, origin).size() >= 2);
}

std::vector<std::string> remap_times(const FootageRecord& record, const scene::SceneOrigin& origin,
                                     render::RenderState& state) {
    const double last_frame = static_cast<double>(origin.frame_ids.size()) - 1;
    const settings::Settings recorded_settings = state.settings;
    std::vector<std::string> warnings;
    if (!record.empty() && !is_same_scene(record, origin)) {
        const FrameMatches matches = match_frames(record, origin);
        if (matches.size() >= 2) {
            transform_times(state, [&](double frame) { return interpolate_frame(matches, frame); });
        } else if (record.frame_count != std::ssize(origin.frame_ids)) {
            transform_times(state,
                            [&](double frame) { return frame * last_frame / std::max(record.frame_count - 1, 1); });
            warnings.push_back(std::format(
                "The project's times refer to a scene of {} frames; they were rescaled to this scene's {} frames",
                record.frame_count, origin.frame_ids.size()));
        }
    }
    for (const settings::Setting& setting : get_frame_settings()) {
        const double frame = setting.get_number(state.settings);
        const double clamped = std::clamp(frame, 0.0, last_frame);
        if (frame == clamped || setting.get_number(recorded_settings) < 0) continue;
        setting.set_value(state.settings, clamped);
        if (setting.is_applicable && !setting.is_applicable(state.settings)) continue;
        warnings.push_back(std::format("{} cannot be {:g}, since the scene has frames 0 to {}; it was set to {}",
                                       setting.key, frame, last_frame, clamped));
    }
    fit_tracks(state, last_frame, !record.empty(), warnings);
    return warnings;
}

}  // namespace lume::project
