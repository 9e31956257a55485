#include "engine/media/stereo/depth_files.h"

#include <algorithm>
#include <format>

#include "engine/core/parallel.h"
#include "engine/media/file_type.h"
#include "engine/media/image/image_io.h"
#include "engine/media/metadata/natural_order.h"
#include "engine/media/sequence/input_listing.h"

namespace lume::media {

namespace {

/// Returns the files in `inputs`, and the files of `accepted_types` in its directories, in natural order.
std::vector<std::filesystem::path> list_files_of_types(std::span<const std::filesystem::path> inputs,
                                                       std::initializer_list<FileType> accepted_types) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& input : inputs) {
        if (!std::filesystem::exists(input)) throw Error("{}: no such file or directory", input.string());
        if (!std::filesystem::is_directory(input)) {
            files.push_back(input);
            continue;
        }
        for (const auto& entry : std::filesystem::directory_iterator(input)) {
            if (is_hidden_filename(entry.path().filename())) continue;
            if (std::ranges::contains(accepted_types, get_file_type(entry.path()))) files.push_back(entry.path());
        }
    }
    std::ranges::sort(files, is_natural_less, &std::filesystem::path::native);
    return files;
}

}  // namespace

std::vector<std::filesystem::path> list_mask_files(std::span<const std::filesystem::path> inputs) {
    using enum FileType;
    return list_files_of_types(inputs, {kPng, kPnm, kBmp, kTga, kRadiance});
}

SequenceFileNames validate_depth_files(std::span<const std::filesystem::path> inputs, Size colour_size,
                                       Progress& progress) {
    const std::vector files = list_files_of_types(inputs, {FileType::kPng, FileType::kPfm, FileType::kPnm});
    std::vector<std::string> error_messages(files.size());
    std::vector<Size> sizes(files.size());
    parallel_for(static_cast<int>(files.size()), [&](int i) {
        progress.throw_if_cancelled();
        try {
            sizes[i] = read_scalar_image(files[i]).size();
        } catch (const Error& error) {
            error_messages[i] = error.what();
        }
    });
    SequenceFileNames names;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (!error_messages[i].empty()) {
            progress.add_note(std::format("Skipped {}", error_messages[i]));
            names.skipped.push_back({files[i], SkipReason::kCorrupt});
            continue;
        }
        // An 8-bit depth image is a visualisation, in which white may mean either near or far.
        if (read_scalar_bit_depth(files[i]) < 16) {
            throw Error(
                "{}: has 8 bits, so it is a visualisation and not a measurement of depth; use 16-bit PNG, 16-bit PGM "
                "or PFM",
                files[i].string());
        }
        // Phones store depth at a lower resolution than colour, over the same field of view.
        if (!has_same_aspect_ratio(sizes[i], colour_size)) {
            throw Error(
                "{}: is {}x{}, but the colour images are {}x{}; export depth aligned to colour, at the same size",
                files[i].string(), sizes[i].width, sizes[i].height, colour_size.width, colour_size.height);
        }
        names.usable.push_back(files[i]);
    }
    if (names.usable.empty())
        throw Error("{}: contains no readable depth map; use 16-bit PNG, 16-bit PGM or PFM", inputs[0].string());
    return names;
}

Image<float> resample_depth_map(const Image<float>& depth, Size size) {
    Image<float> result(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            result(x, y) =
                depth((2 * x + 1) * depth.width() / (2 * size.width), (2 * y + 1) * depth.height() / (2 * size.height));
        }
    }
    return result;
}

}  // namespace lume::media
