include(${CMAKE_CURRENT_LIST_DIR}/twill-targets.cmake)
