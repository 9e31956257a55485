#include "tests/layout/modules.h"

#include <algorithm>

namespace lume::test {

std::span<const Module> get_modules() {
    static const std::vector<Module> module_table{
        {"engine/core/", "lume", {}},
        {"engine/math/", "lume::math", {}},
        {"engine/settings/", "lume::settings", {}},
        {"engine/media/", "lume::media", {"engine/math/"}},
        {"engine/scene/", "lume::scene", {"engine/math/", "engine/settings/", "engine/media/"}},
        {"engine/output/", "lume::output", {"engine/media/", "engine/scene/"}},
        {"engine/gpu/", "lume::gpu", {}},
        {"shaders/", "", {}},
        {"engine/render/",
         "lume::render",
         {"engine/math/", "engine/settings/", "engine/media/", "engine/scene/", "engine/gpu/"}},
        {"analysis/common/", "lume::analysis", {"engine/math/"}},
        {"analysis/synthetic/", "lume::synthetic", {"engine/math/", "engine/media/"}},
        {"analysis/timelapse/",
         "lume::timelapse",
         {"engine/math/", "engine/media/", "engine/scene/", "analysis/common/"}},
        {"analysis/stereo/", "lume::stereo", {"engine/math/", "analysis/common/"}},
        {"analysis/shapetime/",
         "lume::shapetime",
         {"engine/math/", "engine/settings/", "engine/media/", "engine/scene/", "analysis/common/",
          "analysis/stereo/stereo_depth.h"}},
        {"analysis/demo/", "lume::demo", {"engine/media/", "engine/output/", "analysis/synthetic/"}},
        {"viewer/project/", "lume::project", {"engine/", "analysis/"}},
        {"viewer/report/", "lume::report", {"engine/", "analysis/", "viewer/project/"}},
        {"viewer/export/", "lume::exporting", {"engine/", "analysis/", "viewer/project/"}},
        {"viewer/jobs/", "lume::jobs", {"engine/", "analysis/", "viewer/project/", "viewer/report/"}},
        {"viewer/show/",
         "lume::show",
         {"engine/", "analysis/", "viewer/project/", "viewer/report/", "viewer/export/", "viewer/jobs/"}},
        {"viewer/ui/",
         "lume::ui",
         {"engine/", "analysis/", "viewer/project/", "viewer/report/", "viewer/export/", "viewer/jobs/",
          "viewer/show/"}},
        {"viewer/cli/", "lume::cli", {"engine/", "analysis/", "viewer/"}},
    };
    return module_table;
}

const Module* find_module(std::string_view path) {
    const auto modules = get_modules();
    const auto found =
        std::ranges::find_if(modules, [&](const Module& entry) { return path.starts_with(entry.directory); });
    return found != modules.end() ? &*found : nullptr;
}

}  // namespace lume::test
