#include "engine/media/sequence/image_file.h"

#include <fstream>

#include "engine/core/text.h"

namespace lume::media {

ImageFile probe_image_file(const InputFile& file) {
    ImageFile image_file{file};
    try {
        Bytes prefix = read_input_file(file.path, kDefaultHeaderBytes);
        image_file.format = &detect_image_format(prefix, get_file_type(file.path));
        std::error_code ignored_error;
        image_file.content_hash = std::hash<std::string_view>()(as_string_view(prefix)) +
                                  std::filesystem::file_size(file.path, ignored_error);
        std::ifstream(file.path, std::ios::binary).seekg(-2, std::ios::end).read(image_file.trailer_bytes.data(), 2);
        if (image_file.format->header_bytes > prefix.size())
            prefix = read_input_file(file.path, image_file.format->header_bytes);
        try {
            image_file.header = image_file.format->parse_header(prefix);
        } catch (const DecodeError& error) {
            if (error.reason() == SkipReason::kTooLarge) throw;
            // The header may extend beyond the prefix.
            image_file.header = image_file.format->parse_header(read_input_file(file.path));
        }
    } catch (const Error& error) {
        image_file.mark_skipped(error);
    }
    return image_file;
}

}  // namespace lume::media
