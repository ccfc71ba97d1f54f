# Builds twill.wasm. It has no JavaScript of Emscripten's, and exports what tools/build.ts lists.
cmake_minimum_required(VERSION 3.21)
project(twill_web C)

# emcc takes longer to start than clang takes over most files, so clang is run as emcc would run it.
file(TOUCH ${PROJECT_BINARY_DIR}/empty.c)
execute_process(COMMAND ${CMAKE_C_COMPILER} -v -c empty.c WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
    ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "([^\n]+) -v -c " line "${log}")
string(REPLACE <CMAKE_C_COMPILER> "${CMAKE_MATCH_1}" CMAKE_C_COMPILE_OBJECT "${CMAKE_C_COMPILE_OBJECT}")

set(CMAKE_C_FLAGS_RELEASE "-Os -DNDEBUG -msimd128")
add_subdirectory(../../.. twill)
set_target_properties(twill_core twill_wide128 PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# The download matters too. So the wide kernels are built for speed, but for the bodies' of any
# dimension, and what no step runs is built as small as it can be.
get_target_property(hot twill_wide128 SOURCES)
list(FILTER hot EXCLUDE REGEX "/bodies.c$")
set_source_files_properties(${hot} TARGET_DIRECTORY twill_core PROPERTIES COMPILE_OPTIONS -O3)
get_target_property(cold twill_core SOURCES)
list(FILTER cold INCLUDE REGEX "/src/(api|bake|store)/|/kernels/reference/")
set_source_files_properties(${cold} TARGET_DIRECTORY twill_core PROPERTIES
    COMPILE_OPTIONS -Oz COMPILE_DEFINITIONS TWILL_NO_FORCED_INLINE)

add_executable(twill_wasm $<TARGET_OBJECTS:twill_core> $<TARGET_OBJECTS:twill_wide128>)
set_target_properties(twill_wasm PROPERTIES
    OUTPUT_NAME twill SUFFIX .wasm LINKER_LANGUAGE C LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.json)
target_link_options(twill_wasm PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
    -sTOTAL_STACK=1MB -sINITIAL_MEMORY=4MB -sEXPORTED_FUNCTIONS=@${PROJECT_BINARY_DIR}/exports.json)
