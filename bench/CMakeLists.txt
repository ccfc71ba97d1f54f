# twill_bench times Twill alone, and twill_peers times it beside whichever peers are found.
enable_language(CXX)
foreach(dependency benchmark box3d bullet jolt nvcloth)
    include(${PROJECT_SOURCE_DIR}/third_party/${dependency}.cmake)
endforeach()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${TWILL_WERROR}>:-Werror>)

add_library(twill_bench_common STATIC
    common/mesh.cpp common/scene.cpp common/solids.cpp common/twill_run.cpp)
target_include_directories(twill_bench_common PUBLIC .)
target_link_libraries(twill_bench_common PUBLIC twill_example_support)

add_executable(twill_bench
    suite/bodies.cpp suite/character.cpp suite/controls.cpp suite/levels.cpp suite/main.cpp
    suite/plies.cpp suite/solver.cpp)
target_link_libraries(twill_bench PRIVATE twill_no_piles twill_bench_common benchmark::benchmark)

# This reaches inside a world, for the plain sweeps that the piles are compared with.
twill_objects(twill_no_piles suite/no_piles.c)

add_executable(twill_peers
    peers/chart.cpp peers/main.cpp peers/report.cpp peers/rigid.cpp peers/search.cpp peers/springs.cpp)
target_link_libraries(twill_peers PRIVATE twill_bench_common)
foreach(peer bullet jolt nvcloth)
    if(TARGET peer_${peer})
        # A library for each, so that a peer's compiler flags reach no other file.
        add_library(twill_on_${peer} STATIC peers/${peer}.cpp)
        target_link_libraries(twill_on_${peer} PRIVATE twill_bench_common peer_${peer})
        target_link_libraries(twill_peers PRIVATE twill_on_${peer})
        string(TOUPPER HAVE_${peer} flag)
        set_property(SOURCE peers/main.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${flag})
    endif()
endforeach()

foreach(peer box3d bullet jolt)
    if(TARGET peer_${peer})
        add_library(twill_bodies_on_${peer} STATIC peers/${peer}_bodies.cpp)
        target_link_libraries(twill_bodies_on_${peer} PRIVATE twill_bench_common peer_${peer})
        target_link_libraries(twill_peers PRIVATE twill_bodies_on_${peer})
        string(TOUPPER HAVE_${peer} flag)
        set_property(SOURCE peers/rigid.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${flag})
    endif()
endforeach()

# twill_tune scores tuning tables. Its own table comes before the static library's.
add_library(twill_knobs OBJECT tune/knobs.c ${PROJECT_SOURCE_DIR}/src/base/tuning.c)
twill_c_options(twill_knobs)
target_include_directories(twill_knobs PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_definitions(twill_knobs PRIVATE TWILL_TUNABLE $<$<BOOL:${TWILL_DOUBLE}>:TWILL_DOUBLE>)
add_executable(twill_tune tune/main.cpp tune/trials.cpp)
target_link_libraries(twill_tune PRIVATE twill_knobs twill_bench_common)
