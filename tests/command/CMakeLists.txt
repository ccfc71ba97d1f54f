# test_parts.c tests the command's insides. Each test_*.py drives the program as a user does.
add_executable(test_command_parts test_parts.c)
twill_c_options(test_command_parts)
target_link_libraries(test_command_parts PRIVATE twill_command_parts PkgConfig::CMOCKA)
add_test(NAME command_parts COMMAND test_command_parts)

# The scene library, through its public header.
add_executable(test_scene_library test_library.c)
twill_c_options(test_scene_library)
target_compile_definitions(test_scene_library PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/")
target_link_libraries(test_scene_library PRIVATE twill::scene PkgConfig::CMOCKA m)
add_test(NAME scene_library COMMAND test_scene_library)
if(NOT BUILD_SHARED_LIBS AND NOT CMAKE_C_FLAGS MATCHES sanitize)
    add_test(NAME scene_symbols
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh $<TARGET_FILE:twill_scene>)
endif()

# The system's Python comes first, since that is where a package manager puts jsonschema.
find_program(TWILL_PYTHON python3 HINTS /usr/bin)
if(NOT TWILL_PYTHON)
    message(STATUS "No python3: the command's own tests are left out")
    return()
endif()
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
    get_filename_component(module ${script} NAME_WE)
    string(REPLACE test_ command_ name ${module})
    add_test(NAME ${name} COMMAND ${TWILL_PYTHON} -B -m unittest ${module}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT TWILL=$<TARGET_FILE:twill_command>)
endforeach()
set_tests_properties(command_drape command_roll PROPERTIES LABELS long)
