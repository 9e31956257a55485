#include "analysis/demo/demo.h"

#include <string>
#include <string_view>
#include <vector>

#include "analysis/synthetic/stereo_coin.h"
#include "analysis/synthetic/timelapse.h"
#include "engine/core/temporary_directory.h"
#include "engine/output/output_directory.h"

namespace lume::demo {
namespace {

namespace fs = std::filesystem;

/// The names, relative to `directory`, of the JPEG files in its two footage directories.
std::vector<std::string> list_footage_names(const fs::path& directory) {
    std::vector<std::string> names;
    for (const std::string_view footage_name : {kDemoSquareName, kDemoCoinName}) {
        std::error_code ignored;
        for (const auto& entry : fs::recursive_directory_iterator(directory / footage_name, ignored)) {
            if (entry.path().extension() == ".jpg") names.push_back(entry.path().lexically_relative(directory));
        }
    }
    return names;
}

/// The generators write files, so they run in a temporary directory whose content is then staged in `output`.
void generate_footage(int width, output::OutputDirectory& output, Progress& progress) {
    const TemporaryDirectory staging_directory;
    // In late February the sun stays low, so it lights the facades and casts long shadows all day.
    const synthetic::SyntheticTimelapseOptions timelapse_options{.size = {width, width * 9 / 16},
                                                                 .frames_per_day = 80,
                                                                 .first_hour = 7.6,
                                                                 .last_hour = 17.4,
                                                                 .days_of_year = {52},
                                                                 .cloud_speed = 3};
    progress.begin_stage("Ray-tracing a day in a town square", 1, timelapse_options.frames_per_day);
    synthetic::SyntheticTimelapse(timelapse_options).write_jpegs(staging_directory / kDemoSquareName, progress);
    progress.begin_stage("Ray-tracing a spinning coin", 1);
    synthetic::write_coin_jpegs(
        synthetic::render_coin_frames({.size = {width * 5 / 8, width * 15 / 32}, .frame_count = 7}),
        staging_directory / kDemoCoinName);
    for (const std::string& name : list_footage_names(staging_directory.path())) {
        output.add_file(name, read_file(staging_directory / name));
    }
    output.commit();
}

}  // namespace

void write_demo_footage(const DemoOptions& options, Progress& progress) {
    output::OutputDirectory output(options.output_directory, output::DirectoryKind::kDemo, {.force = options.force});
    for (const std::string& name : list_footage_names(options.output_directory)) output.check_file(name);
    generate_footage(options.width, output, progress);
}

}  // namespace lume::demo
