#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace lume::show {

/// An Open Sound Control message with at most one argument.
struct OscMessage {
    /// Starts with '/'.
    std::string address;
    /// A string, or a number or boolean in the text form that --set accepts.
    std::optional<std::string> argument;
};

/// Decodes a message or a bundle, and calls `callback` for each message in order. Time tags are ignored. Throws at the
/// first malformed element, or message with more than one argument.
void for_each_osc_message(std::span<const std::uint8_t> packet, const std::function<void(const OscMessage&)>& callback);

}  // namespace lume::show
