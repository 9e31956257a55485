#include "tests/viewer/ui/file_drop.h"

#include <xcb/xcb.h>

#include <array>
#include <bit>
#include <cctype>
#include <cstring>
#include <format>
#include <memory>

#include "engine/core/error.h"

namespace lume::test {
namespace {

template <typename Reply>
std::shared_ptr<Reply> adopt_reply(Reply* reply) {
    if (reply == nullptr) throw Error("the connection to the X display was lost");
    return {reply, std::free};
}

std::string to_uri_list(const std::filesystem::path& path) {
    std::string uri = "file://";
    for (const unsigned char character : path.string())
        uri += std::isalnum(character) != 0 || character == '/' ? std::format("{:c}", character)
                                                                : std::format("%{:02X}", character);
    return uri + "\r\n";
}

}  // namespace

void drop_file(const std::string& display_name, const std::filesystem::path& path) {
    const std::shared_ptr<xcb_connection_t> connection(xcb_connect(display_name.c_str(), nullptr), xcb_disconnect);
    xcb_connection_t* const xcb = connection.get();
    const auto intern_atom = [&](std::string_view name) {
        const auto cookie = xcb_intern_atom(xcb, 0, static_cast<std::uint16_t>(name.size()), name.data());
        return adopt_reply(xcb_intern_atom_reply(xcb, cookie, nullptr))->atom;
    };
    const xcb_window_t target = adopt_reply(xcb_get_input_focus_reply(xcb, xcb_get_input_focus(xcb), nullptr))->focus;
    const xcb_window_t source = xcb_generate_id(xcb);
    xcb_create_window(xcb, 0, source, target, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY, 0, 0, nullptr);
    xcb_set_selection_owner(xcb, source, intern_atom("XdndSelection"), XCB_CURRENT_TIME);
    const auto send_event = [&](const auto& event) {
        std::array<char, sizeof(xcb_client_message_event_t)> bytes{};
        std::memcpy(bytes.data(), &event, sizeof(event));
        xcb_send_event(xcb, 0, target, 0, bytes.data());
        xcb_flush(xcb);
    };
    const auto send_client_message = [&](std::string_view type, std::array<std::uint32_t, 5> data) {
        send_event(xcb_client_message_event_t{XCB_CLIENT_MESSAGE, 32, 0, target, intern_atom(type),
                                              std::bit_cast<xcb_client_message_data_t>(data)});
    };
    constexpr std::uint32_t kVersion = 5;
    send_client_message("XdndEnter", {source, kVersion << 24U, intern_atom("text/uri-list")});
    send_client_message("XdndPosition", {source, 0, 0, XCB_CURRENT_TIME, intern_atom("XdndActionCopy")});
    send_client_message("XdndDrop", {source});

    for (const std::string uri = to_uri_list(path);;) {
        const auto event = adopt_reply(xcb_wait_for_event(xcb));
        // The most significant bit marks events sent with SendEvent.
        const unsigned event_type = event->response_type & 0x7FU;
        if (event_type == XCB_CLIENT_MESSAGE &&
            reinterpret_cast<const xcb_client_message_event_t&>(*event).type == intern_atom("XdndFinished"))
            return;
        if (event_type != XCB_SELECTION_REQUEST) continue;
        const auto& request = reinterpret_cast<const xcb_selection_request_event_t&>(*event);
        xcb_change_property(xcb, XCB_PROP_MODE_REPLACE, target, request.property, request.target, 8,
                            static_cast<std::uint32_t>(uri.size()), uri.data());
        send_event(xcb_selection_notify_event_t{XCB_SELECTION_NOTIFY, 0, 0, request.time, target, request.selection,
                                                request.target, request.property});
    }
}

}  // namespace lume::test
