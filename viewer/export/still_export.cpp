#include "viewer/export/still_export.h"

#include <string>

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/media/metadata/output_marker.h"

namespace lume::exporting {

StillFormat select_still_format(const std::filesystem::path& file) {
    const std::string extension = get_lower_case_extension(file);
    if (extension == ".jpg" || extension == ".jpeg") return StillFormat::kJpeg;
    if (extension == ".png") return StillFormat::kPng;
    throw Error(
        "{}: unsupported output format; end the name in .png, .jpg, .mp4 or .mov, or name an image sequence such as "
        "frames/%04d.png",
        file.string());
}

void write_still(const Image<Rgb8>& image, const std::filesystem::path& file) {
    constexpr int kJpegQuality = 95;
    write_file(file,
               select_still_format(file) == StillFormat::kJpeg
                   ? media::insert_output_marker(media::encode_jpeg(image, kJpegQuality), media::MarkerFormat::kJpeg)
                   : media::insert_output_marker(media::encode_png(image), media::MarkerFormat::kPng));
}

void write_still(const Image<media::Rgb16>& image, const std::filesystem::path& file) {
    write_file(file, media::insert_output_marker(media::encode_png(image), media::MarkerFormat::kPng));
}

}  // namespace lume::exporting
