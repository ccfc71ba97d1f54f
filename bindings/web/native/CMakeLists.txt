# Builds twill.wasm. It has no JavaScript of Emscripten's, and exports what tools/build.ts lists.
cmake_minimum_required(VERSION 3.21)
project(twill_web C)

# emcc takes longer to start than clang takes over most files, so clang is run as emcc would run it.
file(TOUCH ${PROJECT_BINARY_DIR}/empty.c)
execute_process(COMMAND ${CMAKE_C_COMPILER} -v -c empty.c WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
    ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "([^\n]+) -v -c " line "${log}")
string(REPLACE <CMAKE_C_COMPILER> "${CMAKE_MATCH_1}" CMAKE_C_COMPILE_OBJECT "${CMAKE_C_COMPILE_OBJECT}")

set(CMAKE_C_FLAGS_RELEASE "-Os -DNDEBUG -msimd128 -mbulk-memory")
add_subdirectory(../../.. twill)
set_target_properties(twill_core twill_wide128 PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_definitions(twill_core PRIVATE TWILL_SCALAR_KERNELS=0)

# The download matters too. So the wide kernels are built for speed, and what is not hot
# in 3D, or in any step, is built as small as it can be.
get_target_property(hot twill_wide128 SOURCES)
set(cold ${hot})
list(FILTER hot EXCLUDE REGEX "/bodies.c$")
set_source_files_properties(${hot} TARGET_DIRECTORY twill_core PROPERTIES COMPILE_OPTIONS -O2)
get_target_property(core twill_core SOURCES)
list(APPEND cold ${core})
string(JOIN | seldom src/api/ src/bake/ src/base/ src/model/ src/multilevel/ src/step/ src/store/ kernels/reference/
    wide/bodies.c convex/touch.c convex/triangles.c convex/cloth.c convex/colliders.c convex/shape.c
    survey.c seams.c untangle.c threading.c save.c)
list(FILTER cold INCLUDE REGEX "/(${seldom})")
set_source_files_properties(${cold} TARGET_DIRECTORY twill_core PROPERTIES
    COMPILE_OPTIONS -Oz COMPILE_DEFINITIONS TWILL_NO_FORCED_INLINE)

# These are a fifth of a small garment's step.
set(warm ${core})
list(FILTER warm INCLUDE REGEX
    "/(step/step|model/island|collide/tree|contact/(search|solids|give_way|rows|cache|contact|travel|body_pairs))[.]c$")
set_source_files_properties(${warm} TARGET_DIRECTORY twill_core PROPERTIES
    COMPILE_OPTIONS -O2 COMPILE_DEFINITIONS "")

add_executable(twill_wasm $<TARGET_OBJECTS:twill_core> $<TARGET_OBJECTS:twill_wide128>)
set_target_properties(twill_wasm PROPERTIES
    OUTPUT_NAME twill SUFFIX .wasm LINKER_LANGUAGE C LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.json)
target_link_options(twill_wasm PRIVATE -Oz --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
    -sTOTAL_STACK=1MB -sINITIAL_MEMORY=4MB -sEXPORTED_FUNCTIONS=@${PROJECT_BINARY_DIR}/exports.json)
