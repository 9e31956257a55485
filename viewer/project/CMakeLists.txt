file(GLOB looks CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/assets/looks/*.json)
lume_embed(lume_looks project embedded_looks ${looks})
lume_library(lume_project PUBLIC lume_media lume_output lume_render PRIVATE lume_looks lume_shapetime nlohmann_json::nlohmann_json)
