#include "viewer/cli/option_values.h"

#include <algorithm>
#include <cstdlib>
#include <format>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace lume::cli {

exporting::FrameList parse_frames(std::string_view text, int frame_count) {
    const auto check_frame = [&](auto frame) {
        if (!frame)
            throw Error("--frames cannot be \"{}\"; expected a list such as 3,9.5,40, or a range such as 0:99", text);
        if (!(*frame >= 0 && *frame <= frame_count - 1)) {
            throw Error("there is no frame {}; the scene has frames 0 to {}", *frame, frame_count - 1);
        }
        return *frame;
    };
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        const int first = check_frame(try_parse_number<int>(text.substr(0, colon)));
        const int last = check_frame(try_parse_number<int>(text.substr(colon + 1)));
        if (last < first) throw Error("--frames {} ends before it starts; put the earlier frame first", text);
        return exporting::FrameList::from_range(first, last);
    }
    exporting::FrameList list;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        list.frames.push_back(check_frame(try_parse_number<double>(text.substr(start, end - start))));
        start = end + 1;
    }
    return list;
}

Size parse_size(std::string_view text) {
    constexpr int kMaxSidePixels = 16384;
    const std::size_t separator = std::min(text.find_first_of("xX"), text.size());
    const int width = try_parse_number<int>(text.substr(0, separator)).value_or(0);
    const int height = try_parse_number<int>(text.substr(std::min(separator + 1, text.size()))).value_or(0);
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxSidePixels) {
        throw Error("--size cannot be \"{}\"; expected a size such as 1280x720, with sides from 1 to {}", text,
                    kMaxSidePixels);
    }
    return {width, height};
}

std::function<std::string(const std::string&)> make_range_validator(double min_value, double max_value) {
    return [min_value, max_value](const std::string& text) {
        const double value = std::strtod(text.c_str(), nullptr);
        return value >= min_value && value <= max_value
                   ? std::string()
                   : std::format("expected a number from {} to {}", min_value, max_value);
    };
}

}  // namespace lume::cli
