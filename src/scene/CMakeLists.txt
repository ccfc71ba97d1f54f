# The scene library. It sees Twill's public header and nothing else of it. Its objects are built
# once, for the library itself and for the command, which draws what is inside a scene.
include(${PROJECT_SOURCE_DIR}/third_party/jansson.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/assimp.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/meshoptimizer.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c api/*.c base/*.c gltf/*.c mesh/*.c play/*.c read/*.c)
set(libraries ${JANSSON_LINK_LIBRARIES} resolv m)
set(headers ${JANSSON_INCLUDE_DIRS})
foreach(name ASSIMP DRACO MESHOPT)
    if(TWILL_USE_${name} AND ${name}_FOUND)
        list(APPEND features TWILL_HAS_${name})
        list(APPEND libraries ${${name}_LINK_LIBRARIES})
        list(APPEND headers ${${name}_INCLUDE_DIRS})
    endif()
endforeach()
if(TWILL_HAS_ASSIMP IN_LIST features)
    list(APPEND sources assimp/read.c)
endif()
if(TWILL_HAS_DRACO IN_LIST features)
    list(APPEND sources gltf/draco.cpp)
endif()

add_library(twill_scene_objects OBJECT ${sources})
twill_c_options(twill_scene_objects)
set_target_properties(twill_scene_objects PROPERTIES
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON CXX_STANDARD 17
    POSITION_INDEPENDENT_CODE ON)
target_include_directories(twill_scene_objects PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(twill_scene_objects SYSTEM PUBLIC ${headers})
target_compile_definitions(twill_scene_objects PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64 ${features})
target_link_libraries(twill_scene_objects PUBLIC twill::twill ${libraries})

add_library(twill_scene $<TARGET_OBJECTS:twill_scene_objects>)
add_library(twill::scene ALIAS twill_scene)
set_target_properties(twill_scene PROPERTIES LINKER_LANGUAGE C EXPORT_NAME scene
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(BUILD_SHARED_LIBS AND NOT APPLE)
    target_link_options(twill_scene PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

# By name and folder, so that an installed copy finds them on another machine too.
foreach(library ${libraries})
    get_filename_component(folder ${library} DIRECTORY)
    get_filename_component(name ${library} NAME_WE)
    string(REGEX REPLACE "^lib" "" name ${name})
    if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        list(APPEND flags -L${folder})
    endif()
    list(APPEND flags -l${name})
endforeach()
target_link_libraries(twill_scene PUBLIC twill PRIVATE ${flags})
set(TWILL_SCENE_LINK_FLAGS ${flags} PARENT_SCOPE)
