# Built with the tests, but run only by `./run bench`.
find_library(OPENCV_calib3d_LIBRARY opencv_calib3d REQUIRED)
lume_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(benchmark ${sources})
target_link_libraries(benchmark PRIVATE
    hwy::hwy nlohmann_json::nlohmann_json ${OPENCV_calib3d_LIBRARY}
    lume_fixtures lume_export lume_jobs lume_shapetime lume_synthetic lume_timelapse)
target_compile_definitions(benchmark PRIVATE
    LUME_BENCH_DIRECTORY="${CMAKE_BINARY_DIR}/bench" LUME_PROGRAM="$<TARGET_FILE:chronolume>")
set_target_properties(benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
add_dependencies(benchmark chronolume)
