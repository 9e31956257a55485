#include "engine/core/temporary_directory.h"

#include <cstdlib>

#include "engine/core/error.h"

namespace lume {

TemporaryDirectory::TemporaryDirectory() {
    std::string name = std::filesystem::temp_directory_path() / "chronolume-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Error("{}: cannot create a temporary directory; set TMPDIR to a writable directory", name);
    path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace lume
