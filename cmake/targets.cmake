option(LUME_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" ON)

add_library(lume_options INTERFACE)
target_include_directories(lume_options INTERFACE ${CMAKE_SOURCE_DIR})
target_compile_options(lume_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Woverloaded-virtual
    -Wno-missing-field-initializers $<$<BOOL:${LUME_WARNINGS_AS_ERRORS}>:-Werror>
    -fno-math-errno $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
# Debian's libstdc++ is older than the compiler's, so release builds link it statically and hide its symbols. libgcc_s
# stays shared, because an exception that propagates through Debian's C++ libraries requires a single unwinder.
target_link_options(lume_options INTERFACE $<$<CONFIG:Release>:-static-libstdc++ LINKER:--exclude-libs,libstdc++.a>)
# The static libstdc++ calls bfloat16 conversions that Debian's libgcc_s lacks. In this order they come from libgcc.a,
# which has no unwinder.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a -lgcc")
endif()

# lume_sources(OUT DIRECTORY): sets OUT to the .cpp files under DIRECTORY. Files named *_simd.cpp include themselves
# once per instruction set, so they are excluded from unity builds. They use -O3, because only that level unrolls their
# loops over channels and terms, which keeps the accumulators in registers.
function(lume_sources out directory)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
    set(simd_sources ${sources})
    list(FILTER simd_sources INCLUDE REGEX "_simd\\.cpp$")
    set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
        COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

# lume_library(NAME PUBLIC ... PRIVATE ...): builds the current directory as a static library.
function(lume_library name)
    lume_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC lume_options ${ARGN})
endfunction()

# lume_tests(NAME LIBRARY...): builds the current directory as one GoogleTest program.
function(lume_tests name)
    lume_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE lume_test_support GTest::gmock GTest::gtest_main ${ARGN})
    target_compile_options(${name} PRIVATE -O1)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()
