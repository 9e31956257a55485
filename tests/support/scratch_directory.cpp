#include "tests/support/scratch_directory.h"

#include <sys/resource.h>

#include <csignal>

#include "engine/core/files.h"

namespace lume::test {

std::string read_text(const std::filesystem::path& file) {
    const Bytes bytes = read_file(file);
    return {bytes.begin(), bytes.end()};
}

void limit_file_size(std::size_t max_byte_count) {
    const rlimit limit{max_byte_count, max_byte_count};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace lume::test
