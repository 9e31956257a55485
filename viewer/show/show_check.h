#pragma once

#include "viewer/show/show.h"

namespace lume::show {

/// Loads and renders every cue, opens the watched directory and binds the OSC port. Calls `report` with one line per
/// check, and returns the number of checks that failed.
[[nodiscard]] int check_show(const Show& show, const LogCallback& report);

}  // namespace lume::show
