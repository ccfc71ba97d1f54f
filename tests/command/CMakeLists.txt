# test_parts.c tests the command's insides. Each test_*.py drives the program as a user does.
add_executable(test_command_parts test_parts.c)
twill_c_options(test_command_parts)
target_link_libraries(test_command_parts PRIVATE twill_command_parts PkgConfig::CMOCKA)
add_test(NAME command_parts COMMAND test_command_parts)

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
