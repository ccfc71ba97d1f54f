# The twill command. It sees the library's public header and nothing else of it.
include(${PROJECT_SOURCE_DIR}/third_party/jansson.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/png.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/cgif.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/assimp.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
if(TWILL_USE_ASSIMP AND ASSIMP_FOUND)
    list(FILTER sources EXCLUDE REGEX "/no_assimp\\.c$")
    set(optional_libraries PkgConfig::ASSIMP)
else()
    list(FILTER sources EXCLUDE REGEX "/import/[a-z]+\\.c$")
endif()

# All but main, so that tests and fuzzers can link it.
add_library(twill_command_parts STATIC ${sources})
twill_c_options(twill_command_parts)
target_include_directories(twill_command_parts PUBLIC .)
target_compile_definitions(twill_command_parts PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(twill_command_parts PUBLIC
    twill::twill PkgConfig::JANSSON PkgConfig::PNG PkgConfig::CGIF ${optional_libraries} m)

add_executable(twill_command main.c)
twill_c_options(twill_command)
target_link_libraries(twill_command PRIVATE twill_command_parts)
set_target_properties(twill_command PROPERTIES
    OUTPUT_NAME twill RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TWILL_BUILD_TESTS)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/command ${PROJECT_BINARY_DIR}/tests/command)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/fuzz ${PROJECT_BINARY_DIR}/tests/fuzz)
endif()
