# Every library/test_*.c is one cmocka program. It may use the library's insides, and support/.
include(${PROJECT_SOURCE_DIR}/third_party/cmocka.cmake)

# The 16-lane body on SIMDe's emulation, so that it is checked on processors without AVX-512.
# Optimising it would take longer than all the rest of the build.
twill_wide_objects(emulated512 512 -Wno-psabi -O0)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(twill_test_support STATIC ${support} ${TWILL_OBJECTS} $<TARGET_OBJECTS:twill_emulated512>)
twill_c_options(twill_test_support)
target_include_directories(twill_test_support PUBLIC
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR} .)
target_compile_definitions(twill_test_support PUBLIC
    $<$<BOOL:${TWILL_DOUBLE}>:TWILL_DOUBLE> FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
    KERNELS="${PROJECT_SOURCE_DIR}/kernels")
target_link_libraries(twill_test_support PUBLIC PkgConfig::CMOCKA ${TWILL_SYSTEM_LIBRARIES})

file(GLOB programs CONFIGURE_DEPENDS library/test_*.c)
foreach(source ${programs})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    twill_c_options(${name})
    target_link_libraries(${name} PRIVATE twill_test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# A host that sees only the header of release 1.0, which is kept as it was.
add_executable(host_1.0 releases/host.c ${TWILL_OBJECTS})
twill_c_options(host_1.0)
target_include_directories(host_1.0 SYSTEM PRIVATE releases/1.0)
target_link_libraries(host_1.0 PRIVATE ${TWILL_SYSTEM_LIBRARIES})
add_test(NAME host_1.0 COMMAND host_1.0)

add_executable(write_fixtures fixtures/write.c)
twill_c_options(write_fixtures)
target_link_libraries(write_fixtures PRIVATE twill_test_support)

add_executable(web_twin EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bindings/web/native/twin.c)
twill_c_options(web_twin)
target_link_libraries(web_twin PRIVATE twill::twill)

add_subdirectory(ports)

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME layout COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layout/includes.py)
endif()
