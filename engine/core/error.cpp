#include "engine/core/error.h"

namespace lume {

std::string Error::format_message(std::string_view format, std::format_args args) {
    return std::vformat(format, args);
}

}  // namespace lume
