#include <cmath>
#include <format>
#include <tuple>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/image/image_io.h"
#include "engine/media/image/orientation.h"
#include "engine/media/sequence/image_file.h"

namespace lume::media {
namespace {

/// The longer side, in pixels, at which images are compared.
constexpr int kComparisonSide = 96;
/// The gradient correlation is about 0.1 for unrelated images, and above 0.8 for adjacent frames.
constexpr double kMinSameViewCorrelation = 0.55;

/// Area, width, height and negated orientation, so that find_mode() breaks ties toward the larger image.
using StoredGeometry = std::tuple<std::size_t, int, int, int>;

StoredGeometry get_stored_geometry(const ImageFile& image_file) {
    const Size size = image_file.header.size;
    return {size.area(), size.width, size.height, -image_file.header.exif.orientation};
}

Image<Rgb8> crop_to_aspect_ratio(const Image<Rgb8>& image, Size aspect_ratio) {
    const double scale = std::min(1.0 * image.width() / aspect_ratio.width, 1.0 * image.height() / aspect_ratio.height);
    Image<Rgb8> cropped({std::max(1, static_cast<int>(std::lround(aspect_ratio.width * scale))),
                         std::max(1, static_cast<int>(std::lround(aspect_ratio.height * scale)))});
    for (int y = 0; y < cropped.height(); ++y) {
        const auto row = image.row(y + (image.height() - cropped.height()) / 2);
        std::ranges::copy(row.subspan((image.width() - cropped.width()) / 2, cropped.width()), cropped.row(y).begin());
    }
    return cropped;
}

Image<Rgb8> transform_image(Image<Rgb8> stored, int orientation, bool is_cropped, Size size) {
    Image<Rgb8> image = apply_orientation(std::move(stored), orientation);
    if (is_cropped) image = crop_to_aspect_ratio(image, size);
    if (image.size() != size) image = resample_image(image, size);
    return image;
}

/// Normalised correlation of the green channel's gradients, which is invariant to exposure.
double compute_gradient_correlation(const Image<Rgb8>& a, const Image<Rgb8>& b) {
    double dot_product = 0;
    double a_energy = 1;
    double b_energy = 1;
    for (int y = 1; y < a.height(); ++y) {
        for (int x = 1; x < a.width(); ++x) {
            for (const auto& [neighbour_x, neighbour_y] : {std::pair(x - 1, y), {x, y - 1}}) {
                const double a_gradient = a(x, y).g - a(neighbour_x, neighbour_y).g;
                const double b_gradient = b(x, y).g - b(neighbour_x, neighbour_y).g;
                dot_product += a_gradient * b_gradient;
                a_energy += a_gradient * a_gradient;
                b_energy += b_gradient * b_gradient;
            }
        }
    }
    return dot_product / std::sqrt(a_energy * b_energy);
}

struct TransformCandidate {
    int orientation = 1;
    bool is_cropped = false;
    double correlation = 0;
};

/// Raises the `correlation` of each candidate to that of the transformed `outlier` with `reference`, if higher.
void score_candidates(const ImageFile& outlier, const ImageFile& reference, Size size,
                      std::span<TransformCandidate> candidates) {
    try {
        const Size comparison_size = limit_size(size, kComparisonSide);
        const Image<Rgb8> reference_image = decode_frame(reference, comparison_size);
        Image<Rgb8> stored = outlier.format->decode(read_input_file(outlier.file.path), {3 * kComparisonSide});
        stored = resample_image(stored, limit_size(stored.size(), 3 * kComparisonSide));
        for (TransformCandidate& candidate : candidates) {
            candidate.correlation =
                std::max(candidate.correlation,
                         compute_gradient_correlation(
                             transform_image(stored, candidate.orientation, candidate.is_cropped, comparison_size),
                             reference_image));
        }
    } catch (const Error&) {
        return;  // read_frames() reports the file.
    }
}

/// Chooses one transform for `outliers`, which share a stored geometry, by comparing up to four of them with the
/// nearest of `references`. Metadata cannot distinguish a wrong tag from a rotated image, nor a crop from a stretch.
void resolve_outlier_group(std::span<ImageFile* const> outliers, std::span<ImageFile* const> references, Size size) {
    const ImageHeader& header = outliers[0]->header;
    std::vector<TransformCandidate> candidates;
    for (const int orientation : {references[0]->orientation, header.exif.orientation, 1, 3, 6, 8}) {
        candidates.push_back({orientation, false});
        if (!has_same_aspect_ratio(apply_orientation(header.size, orientation), size))
            candidates.push_back({orientation, true});
    }
    for (std::size_t i = 0; i < outliers.size(); i += std::max<std::size_t>((outliers.size() - 1) / 2, 1)) {
        const auto next_reference = std::ranges::lower_bound(references, outliers[i]);
        score_candidates(*outliers[i], next_reference == references.end() ? *references.back() : **next_reference, size,
                         candidates);
    }
    auto best = std::ranges::max_element(candidates, {}, &TransformCandidate::correlation);
    if (best->correlation < kMinSameViewCorrelation) {
        // Dark frames may have no gradients. Then use the references' orientation if it fits, else the image's own.
        const auto tagged_end =
            std::ranges::find_if(candidates.begin() + 1, candidates.end(), [&](const TransformCandidate& candidate) {
                return candidate.orientation != references[0]->orientation &&
                       candidate.orientation != header.exif.orientation;
            });
        best = std::find_if(candidates.begin(), tagged_end, [&](const TransformCandidate& candidate) {
            return has_same_aspect_ratio(apply_orientation(header.size, candidate.orientation), size);
        });
        if (best == tagged_end) best = candidates.end();
    }
    const bool is_tiny = 16 * header.size.area() < size.area() && std::max(header.size.width, header.size.height) < 640;
    for (ImageFile* image_file : outliers) {
        if (best == candidates.end() || is_tiny) {
            image_file->mark_skipped(is_tiny ? SkipReason::kTooSmall : SkipReason::kDifferentView,
                                     std::format("{}x{}", header.size.width, header.size.height));
        } else {
            image_file->orientation = best->orientation;
            image_file->is_cropped = best->is_cropped;
        }
    }
}

}  // namespace

Size resolve_frame_geometry(std::span<ImageFile> image_files) {
    const StoredGeometry modal_geometry = find_mode(image_files, get_stored_geometry);
    std::vector<ImageFile*> references;
    std::map<StoredGeometry, std::vector<ImageFile*>> outliers;
    for (ImageFile& image_file : image_files) {
        image_file.orientation = image_file.header.exif.orientation;
        (get_stored_geometry(image_file) == modal_geometry ? references : outliers[get_stored_geometry(image_file)])
            .push_back(&image_file);
    }
    const Size size = apply_orientation(references[0]->header.size, references[0]->orientation);
    parallel_for(static_cast<int>(outliers.size()),
                 [&](int i) { resolve_outlier_group(std::next(outliers.begin(), i)->second, references, size); });
    return size;
}

Image<Rgb8> decode_frame(const ImageFile& image_file, Size size, Image<Rgb8> reusable_buffer) {
    const int min_long_side = std::max(size.width, size.height) * (image_file.is_cropped ? 2 : 1);
    return transform_image(
        image_file.format->decode(read_input_file(image_file.file.path), {min_long_side, std::move(reusable_buffer)}),
        image_file.orientation, image_file.is_cropped, size);
}

}  // namespace lume::media
