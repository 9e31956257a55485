cmake_minimum_required(VERSION 4.4)
project(Chronolume VERSION 0.1.0 LANGUAGES C CXX)

# Clang builds only the fuzzer, against the same libstdc++.
if(NOT LUME_FUZZ AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16))
    message(FATAL_ERROR "Found ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}; Chronolume needs GCC 16 or later.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and scanning adds a step per file and flags that clang-tidy rejects.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

include(cmake/embed.cmake)
include(cmake/libraries.cmake)
include(cmake/targets.cmake)

# One target and one namespace per module. A module may use only those before it in this list.
foreach(module
        engine/core engine/math engine/settings engine/media engine/scene engine/output engine/gpu shaders engine/render
        analysis/common analysis/synthetic analysis/timelapse analysis/stereo analysis/shapetime analysis/demo
        viewer/project viewer/report viewer/export viewer/jobs viewer/show viewer/ui viewer/cli)
    add_subdirectory(${module})
endforeach()

include(cmake/install.cmake)

option(BUILD_TESTING "Build the tests, which need GoogleTest and RapidCheck" ON)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
