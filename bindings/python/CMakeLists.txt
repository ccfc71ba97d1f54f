# The native module, twill._core. pip runs this through scikit-build-core.
cmake_minimum_required(VERSION 3.21)
project(twill_python LANGUAGES C CXX)

get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)
set(TWILL_BUILD_SCENE ON)
set(BUILD_SHARED_LIBS OFF)
add_subdirectory(${root} twill EXCLUDE_FROM_ALL)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# The command's renderer, without its files.
file(GLOB renderer CONFIGURE_DEPENDS ${root}/src/cli/render/*.c)
add_library(twill_pictures STATIC native/picture.c ${renderer})
twill_c_options(twill_pictures)
set_target_properties(twill_pictures PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_link_libraries(twill_pictures PUBLIC twill_scene_objects)

nanobind_add_module(_core NB_STATIC NB_SUPPRESS_WARNINGS native/handle.cpp native/module.cpp)
target_compile_options(_core PRIVATE -Wall -Wextra $<$<BOOL:${TWILL_WERROR}>:-Werror>)
target_link_libraries(_core PRIVATE twill_pictures)
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT APPLE)
    target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()
install(TARGETS _core LIBRARY DESTINATION twill)
install(FILES ${root}/LICENSE DESTINATION ${SKBUILD_METADATA_DIR}/licenses)

# The benchmark's side in C, on the very objects that the module has.
add_executable(twill_python_step EXCLUDE_FROM_ALL bench/step.c)
twill_c_options(twill_python_step)
target_compile_definitions(twill_python_step PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(twill_python_step PRIVATE twill::twill)
