#include "analysis/timelapse/factor.h"

#include <algorithm>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "analysis/timelapse/evaluate/fit_error.h"
#include "engine/core/error.h"

namespace lume::timelapse {
namespace {

// The fraction of the running time at which each stage ends, when no residuals are encoded.
constexpr double kReferenceStageEnd = 0.35 / 6;
constexpr double kBinningStageEnd = 0.35;
constexpr double kIlluminationStageEnd = 0.43;
constexpr double kAnalysisEnd = 0.95;

void require_frame_count(std::size_t frame_count, const media::FrameSource& footage, const FootageLimits& limits) {
    if (frame_count >= std::max<std::size_t>(limits.min_frame_count, 1)) return;
    const std::vector<media::SkippedFile> skipped = footage.get_skipped_files();
    throw Error("{}: too few frames: {} usable{}, and at least {} are required; use 60 or more over several hours",
                footage.name(), frame_count,
                skipped.empty() ? ""
                                : std::format(" and {} skipped ({}: {})", skipped.size(), skipped[0].name,
                                              media::describe_skip_reason(skipped[0])),
                limits.min_frame_count);
}

/// Throws if the sampled frames violate `options.limits`.
ReferenceFrames load_reference_frames(const media::FrameSource& footage, const FactorOptions& options) {
    const FootageLimits& limits = options.limits;
    const Size size = footage.size();
    if (std::min(size.width, size.height) < limits.min_side_pixels) {
        throw Error("{}: frames of {}x{} are too small; each side must be at least {} pixels", footage.name(),
                    size.width, size.height, limits.min_side_pixels);
    }
    const std::vector<media::Frame> frames =
        footage.sample_frames(get_reference_sample_count(size, options.reference_frames));
    if (frames.empty()) require_frame_count(0, footage, limits);
    ReferenceFrames reference = build_reference_frames(frames, options.reference_frames);
    if (std::ranges::none_of(reference.mean.pixels(),
                             [&](Rgb8 colour) { return average_channels(colour) > limits.black_level_codes; }))
        throw Error("{}: the frames are all black; check the lens cap and the exposure", footage.name());
    return reference;
}

BinnedSequence preprocess_footage(media::FrameSource& footage, const FactorOptions& options,
                                  ProgressRange reference_progress, ProgressRange binning_progress) {
    reference_progress.begin_stage("Building the reference image");
    const ReferenceFrames reference = load_reference_frames(footage, options);
    Image<std::uint8_t> sky_mask = options.sky_mask
                                       ? convert_user_sky_mask(*options.sky_mask, footage.size(), options.sky_detection)
                                       : detect_sky_mask(reference, options.sky_detection);
    BinnedSequence sequence = bin_frames(footage, reference, std::move(sky_mask), options.binning, binning_progress);
    require_frame_count(sequence.captures.size(), footage, options.limits);
    return sequence;
}

/// Posts the message of `diagnostic` to `progress`, and appends it to `warnings` if it is a warning.
void report_diagnostic(const Diagnostic& diagnostic, ProgressRange progress, std::vector<std::string>& warnings) {
    std::string message = format_diagnostic(diagnostic);
    progress.get_job_progress().add_note(message);
    if (diagnostic.severity == Diagnostic::Severity::kWarning) warnings.push_back(std::move(message));
}

}  // namespace

scene::TimelapseScene factor_footage(media::FrameSource& footage, const FactorOptions& options, ProgressRange progress,
                                     FitEvaluation* evaluation) {
    // Encoding the residuals takes about as long as all other stages together.
    const double fit_fraction = options.stores_residuals ? 0.5 : 1;
    const ProgressRange fit_progress = progress.slice(0, fit_fraction);
    BinnedSequence sequence = preprocess_footage(footage, options, fit_progress.slice(0, kReferenceStageEnd),
                                                 fit_progress.slice(kReferenceStageEnd, kBinningStageEnd));
    const TileSolver solve_tile{options.shadow_estimator, options.pixel_fit};

    IlluminationEstimate illumination =
        estimate_illumination(sequence, options.site, solve_tile,
                              fit_progress.slice(kBinningStageEnd, kIlluminationStageEnd), options.illumination);
    std::vector<std::string> warnings;
    for (const Diagnostic& diagnostic : check_footage(sequence, illumination.curves, illumination.path, options.site,
                                                      options.checks, options.illumination.sun_path))
        report_diagnostic(diagnostic, progress, warnings);

    scene::TimelapseScene scene = fit_scene(sequence, std::move(illumination), solve_tile,
                                            fit_progress.slice(kIlluminationStageEnd, kAnalysisEnd), options.scene_fit);
    scene.sky = std::move(sequence.sky);
    scene.fit_summary.relative_rms_error =
        measure_fit_error(sequence, scene, options.evaluation.summary_frame_count).overall;
    if (const auto diagnostic = check_fit_error(scene.fit_summary.relative_rms_error, options.checks))
        report_diagnostic(*diagnostic, progress, warnings);
    scene.fit_summary.warnings = std::move(warnings);
    if (evaluation != nullptr) *evaluation = evaluate_fit(sequence, scene, options.evaluation);
    if (options.stores_residuals) {
        media::FrameSource second_pass = footage.reopen();
        scene.residual_jpegs = encode_residuals(second_pass, sequence.motions, scene, options.residuals,
                                                progress.slice(fit_fraction * kAnalysisEnd, kAnalysisEnd));
    }
    return scene;
}

}  // namespace lume::timelapse
