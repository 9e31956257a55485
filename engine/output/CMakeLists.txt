lume_library(lume_output PUBLIC lume_core PRIVATE lume_media lume_scene nlohmann_json::nlohmann_json)
