#include "viewer/show/osc/osc_packet.h"

#include <arpa/inet.h>
#include <lo/lo.h>

#include <algorithm>
#include <cstring>
#include <format>
#include <memory>
#include <string_view>
#include <type_traits>

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/text.h"

namespace lume::show {
namespace {

constexpr std::size_t kMaxAddressLength = 99;
constexpr int kMaxBundleDepth = 4;
/// The string "#bundle" with its terminator, and a 64-bit time tag.
constexpr std::size_t kBundleHeaderSize = 16;

std::optional<std::string> decode_argument(std::span<const std::uint8_t> packet) {
    // liblo can read one word past the end of a truncated packet.
    constexpr std::size_t kPaddingSize = 16;
    Bytes padded_packet(packet.size() + kPaddingSize);
    std::ranges::copy(packet, padded_packet.begin());
    const std::unique_ptr<std::remove_pointer_t<lo_message>, decltype(&lo_message_free)> message(
        lo_message_deserialise(padded_packet.data(), packet.size(), nullptr), lo_message_free);
    if (!message) throw Error("the message is malformed");
    const std::string_view type_tags = lo_message_get_types(message.get());
    if (type_tags.empty()) return std::nullopt;
    if (type_tags.size() > 1)
        throw Error("the message has {} arguments; it takes one number or one string", type_tags.size());
    lo_arg* const value = lo_message_get_argv(message.get())[0];
    switch (type_tags[0]) {
        case LO_TRUE:
            return "1";
        case LO_FALSE:
            return "0";
        case LO_STRING:
            return &value->s;
        case LO_INT32:
        case LO_FLOAT:
        case LO_DOUBLE:
            return std::format("{}", static_cast<float>(lo_hires_val(static_cast<lo_type>(type_tags[0]), value)));
        default:
            throw Error("the argument has the type tag '{}'; it must be one number or one string", type_tags[0]);
    }
}

void decode_element(std::span<const std::uint8_t> element, int bundle_depth,
                    const std::function<void(const OscMessage&)>& callback) {
    const std::string_view text = as_string_view(element);
    const std::string_view address = text.substr(0, text.find('\0'));
    if (address.starts_with('/') && address.size() <= kMaxAddressLength)
        return callback({std::string(address), decode_argument(element)});
    if (address != "#bundle" || element.size() < kBundleHeaderSize)
        throw Error("the packet is malformed: it is neither a message nor a bundle");
    if (bundle_depth > kMaxBundleDepth) throw Error("bundles are nested more than {} levels deep", kMaxBundleDepth);
    // Each element of a bundle is preceded by its size, as a big-endian 32-bit integer.
    std::uint32_t size = 0;
    for (auto remaining = element.subspan(kBundleHeaderSize); remaining.size() >= sizeof size;) {
        std::memcpy(&size, remaining.data(), sizeof size);
        size = ntohl(size);
        remaining = remaining.subspan(sizeof size);
        if (size > remaining.size())
            throw Error("the bundle is malformed: an element of {} bytes exceeds the remaining {}", size,
                        remaining.size());
        decode_element(remaining.first(size), bundle_depth + 1, callback);
        remaining = remaining.subspan(size);
    }
}

}  // namespace

void for_each_osc_message(std::span<const std::uint8_t> packet,
                          const std::function<void(const OscMessage&)>& callback) {
    decode_element(packet, 0, callback);
}

}  // namespace lume::show
