# The library. Its objects are built once, for the library itself and for tests of its insides.
include(${PROJECT_SOURCE_DIR}/third_party/simde.cmake)
find_package(Threads)

function(twill_objects target)
    add_library(${target} OBJECT ${ARGN})
    twill_c_options(${target})
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE
        ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${target} PRIVATE
        TWILL_BUILDING TWILL_VERSION="${PROJECT_VERSION}"
        $<$<BOOL:${BUILD_SHARED_LIBS}>:TWILL_SHARED> $<$<BOOL:${TWILL_DOUBLE}>:TWILL_DOUBLE>)
endfunction()

# Builds the one wide body on kernels/lanes/<lanes>.h, with `name` in its symbols.
function(twill_wide_objects name lanes)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/wide/*.c)
    twill_objects(twill_${name} ${sources})
    target_include_directories(twill_${name} SYSTEM PRIVATE ${TWILL_SIMDE_DIR})
    target_compile_definitions(twill_${name} PRIVATE TWILL_WIDE=${name} TWILL_LANES=${lanes})
    target_compile_options(twill_${name} PRIVATE ${ARGN})
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        # gcc cannot align the Windows stack past 16 bytes, yet spills wide registers as if it had.
        target_compile_options(twill_${name} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
endfunction()

file(GLOB_RECURSE TWILL_SOURCES CONFIGURE_DEPENDS
    kernels/reference/*.c src/api/*.c src/store/*.c src/step/*.c src/bodies/*.c src/multilevel/*.c
    src/constraints/*.c src/collide/*.c src/model/*.c src/bake/*.c src/parallel/*.c src/base/*.c)

# The solver's revision follows its source. It is also written now, for tools that only configure.
set(revision ${PROJECT_BINARY_DIR}/revision)
file(GLOB_RECURSE revised CONFIGURE_DEPENDS kernels/*.[ch] src/*.[ch] src/*.inc)
file(GLOB_RECURSE clients src/cli/* src/scene/*)
list(REMOVE_ITEM revised "" ${clients})
file(WRITE ${revision}/files "${revised}")
set(revise ${CMAKE_COMMAND} -DLIST=${revision}/files -DOUTPUT=${revision}/twill_revision.h
    -P ${PROJECT_SOURCE_DIR}/cmake/revision.cmake)
execute_process(COMMAND ${revise})
add_custom_command(OUTPUT ${revision}/twill_revision.h COMMAND ${revise} DEPENDS ${revised} VERBATIM)

twill_objects(twill_core ${TWILL_SOURCES} ${revision}/twill_revision.h)
set_property(SOURCE src/store/cache.c PROPERTY INCLUDE_DIRECTORIES ${revision})
if(NOT MSVC)
    # Their loops have no fixed length, so unrolling them only makes the build slow.
    set_property(SOURCE kernels/reference/bodies.c kernels/wide/bodies.c
        PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()
twill_wide_objects(wide128 128)
set(TWILL_OBJECTS $<TARGET_OBJECTS:twill_core> $<TARGET_OBJECTS:twill_wide128>)

include(CheckCSourceCompiles)
check_c_source_compiles("
    #if !defined(__x86_64__) && !(defined(_M_X64) && !defined(_M_ARM64EC))
    #error
    #endif
    int main(void) { return 0; }" TWILL_X86_64)
if(TWILL_X86_64 OR (APPLE AND x86_64 IN_LIST CMAKE_OSX_ARCHITECTURES))
    if(NOT TWILL_X86_64)
        # A universal build compiles every file for Arm too. There these are 128 bits wide, and unused.
        set(arm "SHELL:-Xarch_arm64 -UTWILL_LANES" "SHELL:-Xarch_arm64 -DTWILL_LANES=128")
        set(x86 "SHELL:-Xarch_x86_64")
        twill_wide_objects(wide256 256 ${arm} "${x86} -mavx2")
        twill_wide_objects(wide512 512 ${arm} "${x86} -mavx512f" "${x86} -mavx512dq" "${x86} -mavx512vl")
    elseif(MSVC)
        twill_wide_objects(wide256 256 /arch:AVX2)
        twill_wide_objects(wide512 512 /arch:AVX512)
    else()
        twill_wide_objects(wide256 256 -mavx2)
        twill_wide_objects(wide512 512 -mavx512f -mavx512dq -mavx512vl)
    endif()
    list(APPEND TWILL_OBJECTS $<TARGET_OBJECTS:twill_wide256> $<TARGET_OBJECTS:twill_wide512>)
endif()

set(TWILL_SYSTEM_LIBRARIES ${CMAKE_THREAD_LIBS_INIT})
if(NOT WIN32)
    list(APPEND TWILL_SYSTEM_LIBRARIES m)
endif()

add_library(twill ${TWILL_OBJECTS})
add_library(twill::twill ALIAS twill)
set_target_properties(twill PROPERTIES
    LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(twill PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(twill INTERFACE $<$<BOOL:${BUILD_SHARED_LIBS}>:TWILL_SHARED>)
target_link_libraries(twill PRIVATE ${TWILL_SYSTEM_LIBRARIES})
