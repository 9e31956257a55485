#pragma once

#include <string>
#include <vector>

#include "viewer/show/show.h"

namespace lume::show {

/// The kiosk's watchdog. Runs this executable with `arguments` and "--supervised CUE_INDEX" until it exits with status
/// 0. After any other exit, or `heartbeat_timeout_seconds` without a heartbeat, restarts it at the next cue, with an
/// exponential backoff from 1 s to 60 s. Its output goes to `echo` and to the rotating kiosk.log in
/// project::get_state_directory().
void run_supervisor(const std::vector<std::string>& arguments, double heartbeat_timeout_seconds,
                    const LogCallback& echo);

/// Writes a heartbeat line to standard error. The supervised process calls it after each frame.
void send_heartbeat(int cue_index);

}  // namespace lume::show
