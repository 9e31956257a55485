#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lume {

/// A failure that the user can correct. The message is one line that names the file, the problem and the remedy.
class Error : public std::runtime_error {
public:
    template <typename... Args>
    explicit Error(std::format_string<Args...> format, Args&&... args)
        : std::runtime_error(format_message(format.get(), std::make_format_args(args...))) {}

private:
    /// std::vformat, out of line: instantiating it costs seconds in each translation unit.
    [[nodiscard]] static std::string format_message(std::string_view format, std::format_args args);
};

/// Thrown to unwind a job that the user cancelled.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled; nothing was replaced") {}
};

}  // namespace lume
