#include "engine/scene/container/manifest_origin.h"

#include <nlohmann/json.hpp>

#include "engine/media/metadata/content_hash.h"
#include "engine/scene/limits.h"

namespace lume::scene {
namespace {

void require_one_id_per_frame(const SceneOrigin& origin, const nlohmann::json& manifest) {
    require_valid(manifest.at("frames") == origin.frame_ids.size(),
                  "invalid origin: the frame ID count, {}, differs from the frame count", origin.frame_ids.size());
}

}  // namespace

void write_manifest_origin(const SceneOrigin& origin, nlohmann::json& manifest) {
    if (origin.empty()) return;
    require_one_id_per_frame(origin, manifest);
    nlohmann::json& json = manifest["origin"];
    json["fingerprint"] = media::format_hash(origin.fingerprint);
    for (const FrameId id : origin.frame_ids) json["frame_ids"].push_back(media::format_hash(id));
    if (!origin.marker_checksums.empty()) json["marker_checksums"] = origin.marker_checksums;
}

SceneOrigin read_manifest_origin(const nlohmann::json& manifest) {
    if (!manifest.contains("origin")) return {};
    const auto read_hash = [](const nlohmann::json& value) {
        const auto hash = media::parse_hash(value.get<std::string>());
        if (!hash) throw Error("invalid origin: a fingerprint or frame ID is not a hexadecimal hash");
        return *hash;
    };
    const nlohmann::json& json = manifest.at("origin");
    SceneOrigin origin{.fingerprint = read_hash(json.at("fingerprint"))};
    for (const nlohmann::json& id : json.at("frame_ids")) origin.frame_ids.push_back(read_hash(id));
    if (json.contains("marker_checksums")) json.at("marker_checksums").get_to(origin.marker_checksums);
    require_one_id_per_frame(origin, manifest);
    return origin;
}

}  // namespace lume::scene
