# lume_embed(TARGET MODULE FUNCTION FILE...): adds a library that embeds each FILE, and lists them in
# std::span<const EmbeddedFile> lume::MODULE::FUNCTION().
function(lume_embed target module function)
    set(definitions "")
    set(entries "")
    foreach(file ${ARGN})
        cmake_path(GET file STEM name)
        string(MAKE_C_IDENTIFIER "${function}_${name}" symbol)
        string(APPEND definitions
            "asm(R\"(.pushsection .rodata\n.balign 16\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n.popsection)\");\n"
            "extern \"C\" [[gnu::visibility(\"hidden\")]] const std::uint8_t ${symbol}[], ${symbol}_end[];\n")
        string(APPEND entries "        {\"${name}\", {&${symbol}[0], &${symbol}_end[0]}},\n")
    endforeach()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "engine/core/embedded.h"
@definitions@
namespace lume::@module@ {
std::span<const EmbeddedFile> @function@() {
    static const EmbeddedFile files[] = {
@entries@    };
    return files;
}
}
]])
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
    add_library(${target} STATIC ${source})
    target_link_libraries(${target} PUBLIC lume_options)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
