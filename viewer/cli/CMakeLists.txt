find_package(CLI11 REQUIRED)
lume_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(chronolume ${sources})
target_compile_definitions(chronolume PRIVATE LUME_VERSION="${PROJECT_VERSION}")
# No code here is performance-critical, and CLI11 is slow to optimise.
target_compile_options(chronolume PRIVATE -O0)
target_link_libraries(chronolume PRIVATE
    CLI11::CLI11
    hwy::hwy
    nlohmann_json::nlohmann_json
    lume_demo
    lume_export
    lume_jobs
    lume_scene
    lume_ui
)
