# Each target replays its corpus as a test. With TWILL_FUZZ it is a libFuzzer program instead: see
# the script `run` in this folder.
option(TWILL_FUZZ "Link the fuzz targets with libFuzzer" OFF)

if(TWILL_FUZZ)
    target_compile_options(twill_scene_objects PRIVATE -fsanitize-coverage=trace-cmp)
endif()

set(fixture ${PROJECT_SOURCE_DIR}/tests/command/version_1)
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
file(GLOB shared CONFIGURE_DEPENDS shared_*.c)
foreach(source ${targets})
    get_filename_component(target ${source} NAME_WE)
    string(REPLACE fuzz_ "" name ${target})
    add_executable(${target} ${source} ${shared} ../support/quilt.c)
    target_include_directories(${target} PRIVATE ..)
    twill_c_options(${target})
    target_compile_definitions(${target} PRIVATE FIXTURE_FOLDER="${fixture}"
        FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
    target_link_libraries(${target} PRIVATE twill_command_parts)
    if(TWILL_FUZZ)
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(${target} PRIVATE replay.c)
        file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
        add_test(NAME corpus_${name} COMMAND ${target} ${corpus} ${fixture}/scene.json)
    endif()
endforeach()
