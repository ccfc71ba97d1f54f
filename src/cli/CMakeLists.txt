# The twill command. It is built on the scene library, and sees only the public header of the other.
include(${PROJECT_SOURCE_DIR}/third_party/png.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/cgif.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")

# All but main, so that tests and fuzzers can link it.
add_library(twill_command_parts STATIC ${sources})
twill_c_options(twill_command_parts)
target_link_libraries(twill_command_parts PUBLIC twill_scene_objects PkgConfig::PNG PkgConfig::CGIF)

add_executable(twill_command main.c)
twill_c_options(twill_command)
target_link_libraries(twill_command PRIVATE twill_command_parts)
set_target_properties(twill_command PROPERTIES
    OUTPUT_NAME twill RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TWILL_BUILD_TESTS)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/command ${PROJECT_BINARY_DIR}/tests/command)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/fuzz ${PROJECT_BINARY_DIR}/tests/fuzz)
endif()
