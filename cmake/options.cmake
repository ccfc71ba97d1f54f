include(CheckCCompilerFlag)

# The language level, warnings and floating-point rules of every C target in the project.
function(twill_c_options target)
    set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
    # A fused multiply-add rounds once where the reference rounds twice.
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise $<$<BOOL:${TWILL_WERROR}>:/WX>)
        if(CMAKE_C_COMPILER_ID MATCHES Clang)
            target_compile_options(${target} PRIVATE /clang:-ffp-contract=off)
        else()
            target_compile_options(${target} PRIVATE /FI${CMAKE_CURRENT_FUNCTION_LIST_DIR}/no_fusing.h)
        endif()
    else()
        target_compile_options(${target} PRIVATE
            -fno-fast-math -ffp-contract=off -fno-math-errno
            -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla
            "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
            $<$<BOOL:${TWILL_WERROR}>:-Werror>)
    endif()
    # gcc clears and copies blocks with x86's string instructions, which take long to start.
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        check_c_compiler_flag(-mstringop-strategy=libcall TWILL_HAS_STRING_STRATEGY)
    endif()
    if(TWILL_HAS_STRING_STRATEGY)
        target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-mstringop-strategy=libcall>)
    endif()
    if(EMSCRIPTEN)
        # The loop vectoriser of clang 14 mishandles a loop that stores twice to one field of a struct.
        target_compile_options(${target} PRIVATE -fno-vectorize)
    endif()
endfunction()
