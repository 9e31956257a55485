#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "viewer/show/show_controller.h"

namespace lume::show {

/// Immediately executes each message of an Open Sound Control packet. Throws at the first malformed or invalid one.
void dispatch_osc_packet(std::span<const std::uint8_t> packet, ShowController& controller);

/// A non-blocking UDP socket bound to one IPv4 address. liblo's own server is not used, since it binds all interfaces.
class OscServer {
public:
    OscServer(const std::string& address, int port);
    ~OscServer();
    OscServer(const OscServer&) = delete;
    OscServer& operator=(const OscServer&) = delete;

    /// Dispatches up to 256 received packets, and logs the error of the first that is rejected.
    void dispatch_pending_packets(ShowController& controller, const LogCallback& log) const;

private:
    int socket_ = -1;
};

}  // namespace lume::show
