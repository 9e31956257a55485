#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <string_view>

#include "engine/core/files.h"
#include "tests/support/test_process.h"

namespace lume::test {
namespace {

using OptionNames = std::set<std::string>;

std::vector<std::string> split_text(char separator, const std::string& text) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

/// Returns the long option names in `text`, other than "--help".
OptionNames find_option_names(const std::string& text) {
    OptionNames names;
    for (std::size_t start = 0; (start = text.find("--", start)) != std::string::npos;) {
        const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", start);
        names.insert(text.substr(start, end - start));
        start = end;
    }
    names.erase("--help");
    return names;
}

/// Returns the option names of each command, according to --help.
std::map<std::string, OptionNames> read_help_options() {
    std::map<std::string, OptionNames> commands;
    const std::string help = run_program({"--help"}).standard_output;
    constexpr std::string_view kHeading = "Commands:\n";
    for (const std::string& line : split_text('\n', help.substr(help.find(kHeading) + kHeading.size()))) {
        std::string command;
        if (!(std::istringstream(line) >> command)) break;
        if (line.starts_with("   ")) continue;
        OptionNames& names = commands[command];
        for (std::string row : split_text('\n', run_program({command, "--help"}).standard_output)) {
            // Later versions of CLI11 indent further, and wrap descriptions.
            const std::size_t indent = row.find_first_not_of(' ');
            if (indent > 10 || row[indent] != '-') continue;
            row.erase(0, row.find("--"));
            names.merge(find_option_names(row.substr(0, row.find("  "))));
        }
    }
    return commands;
}

TEST(CommandLine, TheManualListsEveryCommandAndOption) {
    std::map<std::string, OptionNames> documented_options;
    std::string command;
    for (const std::string& line : split_text('\n', read_text(LUME_SOURCE_DIR "/docs/command-line.md"))) {
        if (line.starts_with("## `")) documented_options[command = split_text('`', line)[1]];
        if (line.starts_with("| `-") && !command.empty())
            documented_options[command].merge(find_option_names(split_text('|', line)[1]));
    }
    EXPECT_EQ(documented_options, read_help_options());
}

TEST(CommandLine, EveryExampleInTheManualUsesExistingOptions) {
    const auto commands = read_help_options();
    std::vector<std::filesystem::path> pages(std::filesystem::directory_iterator(LUME_SOURCE_DIR "/docs"), {});
    pages.emplace_back(LUME_SOURCE_DIR "/README.md");
    int example_count = 0;
    for (const auto& page : pages) {
        for (const std::string& line : split_text('\n', page.extension() == ".md" ? read_text(page) : "")) {
            const std::vector<std::string> words = split_text(' ', line.substr(0, line.find('#')));
            if (words.size() < 2 || words[0] != "chronolume" || !commands.contains(words[1])) continue;
            EXPECT_THAT(find_option_names(line), testing::IsSubsetOf(commands.at(words[1]))) << page << ": " << line;
            ++example_count;
        }
    }
    EXPECT_GT(example_count, 10);
}

TEST(CommandLine, CommonMistakesPrintOneLineWithTheRemedy) {
    const ScratchDirectory scratch;
    write_file(scratch / "day.mp4", "an earlier video");
    for (const char* eye : {"left", "right"}) create_directories(scratch / "dance" / eye);
    const auto expect_failure = [&](const std::string& line, int expected_status, const std::string& expected_text) {
        const ProcessResult result =
            run_program(split_text(' ', line),
                        "unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR; cd '" + scratch.path().string() + "'");
        EXPECT_EQ(result.exit_status, expected_status) << line;
        EXPECT_THAT(result.standard_error, testing::HasSubstr(expected_text));
        EXPECT_EQ(std::ranges::count(result.standard_error, '\n'), 1) << result.standard_error;
    };
    expect_failure("", 2, "name a command");
    expect_failure("facter photos", 2, "did you mean factor?");
    expect_failure("day.mp4 --play", 2, "--play needs a command");
    expect_failure("render day.lume", 2, "chronolume render --help");
    expect_failure("list looks settings", 2, "settings");
    expect_failure("factor dance", 1, "chronolume shape");
    expect_failure("shape dance -o day.mp4", 1, "end its name in .lume");
    expect_failure("export day.lume -o day.mp4", 1, "chronolume render");
    expect_failure("view --kiosk dya.lume", 1, "dya.lume: no such file");
    EXPECT_EQ(read_text(scratch / "day.mp4"), "an earlier video");
}

TEST(CommandLine, ListsLooksAndSettings) {
    EXPECT_THAT(run_program({"list", "looks"}).standard_output, testing::HasSubstr("\nGolden hour\n"));
    EXPECT_THAT(run_program({"list", "settings"}).standard_output,
                testing::ContainsRegex("style.name=photo [^\n]*toon"));
}

}  // namespace
}  // namespace lume::test
