#include "viewer/show/osc/osc_server.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <format>
#include <system_error>
#include <utility>

#include "engine/core/error.h"
#include "viewer/show/osc/osc_command.h"

namespace lume::show {

void dispatch_osc_packet(std::span<const std::uint8_t> packet, ShowController& controller) {
    for_each_osc_message(packet, [&](const OscMessage& message) {
        execute_osc_command(parse_osc_command(message, controller.cue_count()), controller);
    });
}

OscServer::OscServer(const std::string& address, int port) {
    sockaddr_in socket_address{.sin_family = AF_INET, .sin_port = htons(static_cast<std::uint16_t>(port))};
    if (inet_pton(AF_INET, address.c_str(), &socket_address.sin_addr) != 1)
        throw Error("osc_address cannot be \"{}\"; it takes an IPv4 address, such as 127.0.0.1", address);
    socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bind(socket_, reinterpret_cast<const sockaddr*>(&socket_address), sizeof socket_address) == 0) return;
    const std::string reason = std::generic_category().message(errno);
    close(socket_);
    throw Error("cannot listen for OSC on {} port {}: {}", address, port, reason);
}

OscServer::~OscServer() {
    close(socket_);
}

void OscServer::dispatch_pending_packets(ShowController& controller, const LogCallback& log) const {
    constexpr std::size_t kMaxPacketSize = 8192;
    // Bounds the work per frame, so that a packet flood cannot stall rendering.
    constexpr int kMaxPacketCount = 256;
    std::array<std::uint8_t, kMaxPacketSize> buffer{};
    bool has_logged_error = false;
    for (int packet_index = 0; packet_index < kMaxPacketCount; ++packet_index) {
        const auto packet_size = recv(socket_, buffer.data(), buffer.size(), 0);
        if (packet_size < 0) return;
        try {
            dispatch_osc_packet(std::span(buffer).first(packet_size), controller);
        } catch (const Error& error) {
            if (!std::exchange(has_logged_error, true))
                log(std::format("Ignored an OSC packet: {:.200}", error.what()));
        }
    }
}

}  // namespace lume::show
