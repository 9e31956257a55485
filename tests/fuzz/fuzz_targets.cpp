#include "tests/fuzz/fuzz_targets.h"

#include <zip.h>

#include <algorithm>
#include <array>
#include <format>
#include <stdexcept>

#include "analysis/shapetime/shape_job.h"
#include "analysis/synthetic/stereo_coin.h"
#include "analysis/synthetic/timelapse.h"
#include "analysis/timelapse/factor.h"
#include "engine/media/image/image_format.h"
#include "engine/media/image/image_io.h"
#include "engine/media/metadata/exif.h"
#include "engine/media/stereo/mpo.h"
#include "engine/scene/container/archive.h"
#include "engine/scene/scene.h"
#include "tests/support/image_encoders.h"
#include "tests/support/mpo_encoder.h"
#include "tests/support/scratch_directory.h"
#include "viewer/project/serialization/project_file.h"

namespace lume::test {
namespace {

using ByteSpan = std::span<const std::uint8_t>;

/// The ZIP checksums would reject nearly every mutated scene before its parts are parsed. The scene target therefore
/// also accepts a part list, which it converts to a ZIP. Each part is this delimiter, a name, a newline and the
/// content.
constexpr std::string_view kPartDelimiter = "\n--part ";

Bytes convert_part_list_to_zip(ByteSpan part_list) {
    scene::Archive archive;
    while (part_list.size() > kPartDelimiter.size()) {
        part_list = part_list.subspan(kPartDelimiter.size());
        const auto end = std::ranges::search(part_list, kPartDelimiter).begin();
        const auto newline = std::find(part_list.begin(), end, '\n');
        if (newline != end) archive.add_part(std::string(part_list.begin(), newline), Bytes(newline + 1, end));
        part_list = {end, part_list.end()};
    }
    return archive.to_zip();
}

Bytes read_zip_as_part_list(const std::filesystem::path& file) {
    const scene::Archive archive(read_file(file));
    const std::unique_ptr<zip_t, decltype(&zip_discard)> zip(zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
    Bytes part_list;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip.get(), 0); ++i) {
        const std::string name = zip_get_name(zip.get(), i, 0);
        std::ranges::copy(std::format("{}{}\n", kPartDelimiter, name), std::back_inserter(part_list));
        std::ranges::copy(archive.get_part(name), std::back_inserter(part_list));
    }
    return part_list;
}

Bytes read_scene(ByteSpan bytes) {
    const bool is_part_list = !bytes.empty() && bytes[0] == '\n';
    const scene::Scene scene =
        scene::decode_scene(is_part_list ? ByteSpan(convert_part_list_to_zip(bytes)) : bytes, "fuzzed");
    try {
        return scene::encode_scene(scene);
    } catch (const Error& error) {
        throw std::logic_error(std::format("an accepted scene cannot be encoded: {}", error.what()));
    }
}

std::vector<Bytes> make_scene_seeds() {
    const ScratchDirectory scratch;
    synthetic::SyntheticTimelapse({.size = {32, 24}, .frames_per_day = 10}).write_jpegs(scratch.path());
    media::FrameSource source(std::array{scratch.path()}, {});
    Progress progress;
    scene::save_scene(timelapse::factor_footage(source, {.stores_residuals = true}, progress), scratch / "day.lume");
    std::vector<media::StereoFrame> stereo_frames;
    for (const synthetic::CoinFrame& frame : synthetic::render_coin_frames({.size = {24, 18}, .frame_count = 2}))
        stereo_frames.push_back({frame.eyes[0], {}, frame.depth});
    scene::save_scene(shapetime::build_shape_scene(std::move(stereo_frames), {}, {}, false, progress),
                      scratch / "coin.lume");
    return {read_file(scratch / "day.lume"), read_zip_as_part_list(scratch / "day.lume"),
            read_zip_as_part_list(scratch / "coin.lume")};
}

/// Rejects large images, since a valid header may require more memory than the fuzzer allows. The declared type is TGA
/// so that input without a signature reaches that decoder.
Bytes read_small_image(ByteSpan bytes) {
    constexpr media::FileType kDeclaredType = media::FileType::kTga;
    if (media::detect_image_format(bytes, kDeclaredType).parse_header(bytes).size.area() >= 1'000'000)
        throw Error("the image has at least 1000000 pixels, which exceeds the fuzz target's limit");
    return media::encode_png(media::decode_image(bytes, kDeclaredType));
}

Bytes read_mpo(ByteSpan bytes) {
    return read_small_image(media::find_second_mpo_image(bytes));
}

std::vector<Bytes> make_mpo_seeds() {
    const Image<Rgb8> image({16, 9}, Rgb8(200, 90, 10));
    return {encode_mpo(image, image)};
}

std::vector<Bytes> make_image_seeds() {
    const Image<Rgb8> image({16, 9}, Rgb8(200, 90, 10));
    return {media::encode_jpeg(image, 80, media::encode_exif({6, 1e9, 3600, math::GeoCoordinate{43, 11}, true})),
            media::encode_png(image),
            encode_bmp(image),
            encode_tga(map_pixels(image, [](Rgb8 pixel) { return Rgba8(pixel, 255); }), TgaCompression::kRunLength),
            encode_pnm({2, 1}, 3, 1023, {0, 1, 255, 256, 512, 1023}),
            encode_radiance(Image<Rgba8>({16, 9}, Rgba8(200, 90, 10, 128)))};
}

const ScratchDirectory& get_project_directory() {
    static const ScratchDirectory directory;
    return directory;
}

Bytes read_project_text(ByteSpan bytes) {
    // A project refers to other files. Rejecting slashes, literal or escaped, confines those paths to the scratch
    // directory.
    const std::string_view text = as_string_view(bytes);
    if (text.find('/') != std::string_view::npos || text.find("\\u002") != std::string_view::npos)
        throw Error("work.json: contains a path separator");
    const project::Project project = project::parse_project(text, get_project_directory() / "work.json");
    const std::filesystem::path saved_file = get_project_directory() / "saved.json";
    try {
        project::write_project(project, saved_file);
        static_cast<void>(project::read_project(saved_file));
    } catch (const Error& error) {
        throw std::logic_error(std::format("an accepted project fails a write and read round trip: {}", error.what()));
    }
    return read_file(saved_file);
}

std::vector<Bytes> make_project_seeds() {
    write_file(get_project_directory() / "sign.png", media::encode_png(Image<Rgb8>({4, 4})));
    constexpr std::string_view kText = R"({"version": 1, "scene": "day.lume",
        "settings": {"sun.gain": 1.5, "sun.free": true, "style.name": "photo", "time.frame": 3.5},
        "edits": [{"tool": "brush", "layer": "surface", "colour": "#ff8040", "radius": 0.1, "points": [[0.1, 0.2], [0.3, 1]]},
                  {"tool": "decal", "layer": "lit", "picture": "sign.png", "degrees": 10, "points": [[0.5, 0.5]]}]})";
    return {Bytes(kText.begin(), kText.end())};
}

}  // namespace

std::span<const FuzzTarget> get_fuzz_targets() {
    static constexpr std::array kTargets{FuzzTarget{"scene", read_scene, make_scene_seeds, "fuzzed: "},
                                         FuzzTarget{"picture", read_small_image, make_image_seeds},
                                         FuzzTarget{"project", read_project_text, make_project_seeds, "work.json: "},
                                         FuzzTarget{"mpo", read_mpo, make_mpo_seeds}};
    return kTargets;
}

}  // namespace lume::test
