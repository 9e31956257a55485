#include "viewer/project/user_data/looks.h"

#include <algorithm>

#include "engine/settings/setting.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::project {

std::span<const EmbeddedFile> embedded_looks();

std::vector<Look> load_built_in_looks() {
    std::vector<Look> looks;
    for (const EmbeddedFile& file : embedded_looks())
        looks.push_back(parse_look(as_string_view(file.bytes), file.name));
    return looks;
}

std::vector<Look> load_user_looks(std::vector<std::string>& faults) {
    std::vector<Look> looks;
    std::error_code no_folder;
    for (const auto& entry : std::filesystem::directory_iterator(get_looks_directory(), no_folder)) {
        try {
            if (has_project_extension(entry.path()))
                looks.push_back(parse_look(as_string_view(read_file(entry)), entry));
        } catch (const Error& problem) {
            faults.emplace_back(problem.what());
        }
    }
    std::ranges::sort(looks, {}, &Look::name);
    return looks;
}

void save_user_look(const Look& look) {
    write_look(look, get_looks_directory() / make_hashed_file_name(look.name, ".json"));
}

Look find_look(std::string_view name) {
    std::vector<std::string> faults;
    std::vector<Look> looks = load_user_looks(faults);
    std::ranges::move(load_built_in_looks(), std::back_inserter(looks));
    std::vector<std::string_view> names;
    for (const Look& look : looks) {
        if (to_lower_case(look.name) == to_lower_case(name)) return look;
        names.emplace_back(look.name);
    }
    if (!faults.empty()) throw Error("there is no look \"{}\", unless in {}", name, faults.front());
    throw Error("there is no look \"{}\"; did you mean \"{}\"?", name, find_closest_match(name, names));
}

}  // namespace lume::project
