# twill_ports needs nothing but the library, so this folder also builds alone, for any platform.
if(NOT TARGET twill)
    cmake_minimum_required(VERSION 3.21)
    project(twill_ports C)
    add_subdirectory(../.. twill)
endif()

add_executable(twill_ports main.c scenes.c stage.c)
twill_c_options(twill_ports)
target_link_libraries(twill_ports PRIVATE twill::twill)

if(TWILL_BUILD_TESTS)
    add_test(NAME ports_agree COMMAND twill_ports --agree)
    if(NOT TWILL_DOUBLE)
        add_test(NAME ports_pinned COMMAND twill_ports --fastest)
    endif()
endif()
