cmake_minimum_required(VERSION 3.21)
project(twill VERSION 1.0.0 LANGUAGES C DESCRIPTION "Cloth on the CPU")

option(TWILL_DOUBLE "Compute in double precision" OFF)
option(TWILL_BUILD_COMMAND "Build the twill command" ${PROJECT_IS_TOP_LEVEL})
option(TWILL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TWILL_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/options.cmake)
include(cmake/library.cmake)

if(TWILL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(TWILL_BUILD_COMMAND AND EXISTS ${PROJECT_SOURCE_DIR}/src/cli/CMakeLists.txt)
    add_subdirectory(src/cli)
endif()
