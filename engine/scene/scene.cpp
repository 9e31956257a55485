#include "engine/scene/scene.h"

#include <nlohmann/json.hpp>

#include "engine/core/error.h"
#include "engine/scene/container/archive.h"
#include "engine/scene/container/manifest_origin.h"
#include "engine/scene/shapetime/serialisation.h"
#include "engine/scene/timelapse/serialisation.h"

namespace lume::scene {
namespace {

Scene read_scene_by_kind(const Archive& archive, const nlohmann::json& manifest) {
    const std::string kind = manifest.at("kind");
    if (kind == kTimelapseKind) return read_timelapse_scene(archive, manifest);
    if (kind == kShapeKind) return read_shape_scene(archive, manifest);
    throw Error("unknown scene kind {:.40?}", kind);
}

}  // namespace

Bytes encode_scene(const Scene& scene) {
    Archive archive;
    nlohmann::json manifest =
        std::visit([&](const auto& typed_scene) { return write_scene_parts(typed_scene, archive); }, scene);
    std::visit([&](const auto& typed_scene) { write_manifest_origin(typed_scene.origin, manifest); }, scene);
    manifest["version"] = kSceneFormatVersion;
    const std::string text = manifest.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
    archive.add_part(kManifestPart, Bytes(text.begin(), text.end()));
    return archive.to_zip();
}

Scene decode_scene(std::span<const std::uint8_t> bytes, const std::string& file_name) {
    const auto make_damaged_error = [&](std::string_view cause) {
        return Error("{}: damaged scene: {}; copy it again or analyse the footage again", file_name, cause);
    };
    int version = 0;
    try {
        const Archive archive(bytes);
        const auto manifest = nlohmann::json::parse(archive.get_part(kManifestPart));
        version = manifest.at("version");
        if (version < 1) throw Error("invalid format version {}", version);
        if (version <= kSceneFormatVersion) {
            Scene scene = read_scene_by_kind(archive, manifest);
            std::visit([&](auto& typed_scene) { typed_scene.origin = read_manifest_origin(manifest); }, scene);
            return scene;
        }
    } catch (const nlohmann::json::exception&) {
        throw make_damaged_error("invalid manifest");
    } catch (const Error& error) {
        throw make_damaged_error(error.what());
    }
    throw Error("{}: this scene has format version {}, and this program reads up to {}; install a newer Chronolume",
                file_name, version, kSceneFormatVersion);
}

void save_scene(const Scene& scene, const std::filesystem::path& file) {
    write_file(file, encode_scene(scene));
}

bool has_scene_signature(const std::filesystem::path& file) {
    return !std::filesystem::is_directory(file) && read_file_prefix(file, 2) == Bytes{'P', 'K'};
}

Scene load_scene(const std::filesystem::path& file) {
    // Rejects a directory, or a large file of another format such as a video, without reading all of it.
    if (!has_scene_signature(file)) {
        throw Error("{}: not a scene, or a damaged one; make a scene from footage with factor or shape", file.string());
    }
    return decode_scene(read_file(file), file.string());
}

}  // namespace lume::scene
