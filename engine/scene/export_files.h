#pragma once

#include <functional>
#include <string>

#include "engine/core/files.h"

namespace lume::scene {

/// One file of an export. Encoding is deferred so that every name can be checked first.
struct ExportedLayer {
    std::string file_name;
    /// Refers to the scene, which must outlive it.
    std::function<Bytes()> encode;
};

}  // namespace lume::scene
