#include "engine/output/output_directory.h"

#include <gmock/gmock.h>

#include <format>

#include "engine/core/text.h"
#include "engine/media/metadata/output_marker.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {
namespace {

using testing::HasSubstr;

class OutputDirectoryTest : public testing::Test {
protected:
    void write_file_set(const std::vector<std::string>& names, std::string_view content, bool force = false) const {
        output::OutputDirectory output(directory, output::DirectoryKind::kExport, {.force = force});
        for (const std::string& name : names) output.add_file(name, as_byte_span(content));
        output.commit();
    }

    ScratchDirectory scratch;
    std::filesystem::path directory = scratch / "layers";
};

TEST_F(OutputDirectoryTest, RemovesOnlyUnmodifiedFilesOfPreviousSet) {
    write_file_set({"shared", "stale", "edited"}, "first");
    write_file(directory / "edited", "FIRST");
    write_file(directory / "notes", "first");
    write_file_set({"shared", "new"}, "second", true);
    EXPECT_EQ(read_text(directory / "shared"), "second");
    EXPECT_EQ(read_text(directory / "new"), "second");
    EXPECT_FALSE(exists(directory / "stale"));
    EXPECT_EQ(read_text(directory / "edited"), "FIRST");
    EXPECT_EQ(read_text(directory / "notes"), "first");
}

TEST_F(OutputDirectoryTest, NameConflictWithUserFileRejectsWholeSet) {
    write_file_set({"shared", "edited"}, "first");
    for (const std::string name : {"edited", "foreign"}) {
        write_file(directory / name, "user data");
        EXPECT_THAT(get_error_message([&] { write_file_set({"shared", name}, "second"); }),
                    HasSubstr(name + ": exists"));
        EXPECT_EQ(read_text(directory / name), "user data");
        EXPECT_EQ(read_text(directory / "shared"), "first");
    }
    write_file_set({"foreign"}, "second", true);
    EXPECT_EQ(read_text(directory / "foreign"), "second");
}

TEST_F(OutputDirectoryTest, ManifestCannotRemoveFilesOutsideDirectory) {
    write_file(scratch / "outside", "data");
    write_file(directory / ".chronolume-export.json",
               std::format(R"({{"file_checksums": {{"../outside": [{0}], "parent/outside": [{0}], "{1}": [{0}]}}}})",
                           media::compute_crc32(as_byte_span("data")), (scratch / "outside").string()));
    create_directory_symlink(scratch.path(), directory / "parent");
    write_file_set({"new"}, "first");
    EXPECT_EQ(read_text(scratch / "outside"), "data");
}

}  // namespace
}  // namespace lume::test
