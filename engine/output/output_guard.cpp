#include "engine/output/output_guard.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/media/metadata/output_marker.h"
#include "engine/scene/container/archive.h"
#include "engine/scene/container/manifest_origin.h"
#include "engine/scene/shapetime/serialisation.h"
#include "engine/scene/timelapse/serialisation.h"

namespace lume::output {
namespace {

/// Scenes are recognised by their manifest instead of an output marker. Only that part is read, since `file` may be an
/// unrelated, large ZIP archive.
bool has_scene_manifest(const std::filesystem::path& file) try {
    const auto manifest = nlohmann::json::parse(scene::read_archive_part(file, scene::kManifestPart), nullptr, false);
    return manifest.contains("version") && manifest.contains("kind") &&
           (manifest["kind"] == scene::kTimelapseKind || manifest["kind"] == scene::kShapeKind);
} catch (const Error&) {
    return false;
}

OutputKind to_output_kind(media::MarkerFormat format) {
    switch (format) {
        case media::MarkerFormat::kPng:
        case media::MarkerFormat::kJpeg:
            return OutputKind::kImage;
        case media::MarkerFormat::kHtml:
            return OutputKind::kReport;
        case media::MarkerFormat::kMp4:
        case media::MarkerFormat::kMatroska:
            return OutputKind::kVideo;
    }
    std::unreachable();
}

std::string_view describe_output_kind(OutputKind kind) {
    switch (kind) {
        case OutputKind::kScene:
            return "a scene";
        case OutputKind::kImage:
            return "an image";
        case OutputKind::kVideo:
            return "a video";
        case OutputKind::kReport:
            return "a report";
    }
    std::unreachable();
}

}  // namespace

std::filesystem::path resolve_output_path(const std::filesystem::path& output) {
    std::error_code ignored;
    // The first pass does not follow links that come after a missing directory.
    return weakly_canonical(weakly_canonical(absolute(output, ignored), ignored), ignored);
}

void OutputGuard::check_output(const std::filesystem::path& file, OutputKind kind) const {
    check_output(file, describe_output_kind(kind), [&] {
        if (kind == OutputKind::kScene) return has_scene_manifest(resolve_output_path(file));
        const auto marker = media::read_output_marker(resolve_output_path(file));
        if (marker && std::ranges::binary_search(footage_checksums, marker->checksum)) {
            throw Error(
                "{}: is footage from which the scene was made; choose another name, or give --force to replace it",
                file.string());
        }
        return marker && to_output_kind(marker->format) == kind;
    });
}

void OutputGuard::check_output(const std::filesystem::path& file, std::string_view description,
                               const std::function<bool()>& is_previous_output) const {
    require_distinct_from_inputs(file, inputs);
    std::error_code ignored;
    // PendingFile reports directories, devices and unwritable paths.
    if (force || !is_regular_file(resolve_output_path(file), ignored) || is_previous_output()) return;
    throw Error("{}: exists, and is not {} as Chronolume wrote it; choose another name, or give --force to replace it",
                file.string(), description);
}

}  // namespace lume::output
