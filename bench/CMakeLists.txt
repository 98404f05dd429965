add_library(bench_workloads STATIC glb.c support.c workloads.c)
target_include_directories(bench_workloads PUBLIC .)
target_link_libraries(bench_workloads PUBLIC glpick::glpick m)

# Makes the target bench_NAME, and the program bench/NAME in the build folder, from the sources.
function(glpick_add_benchmark name)
  add_executable(bench_${name} ${ARGN})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(bench_${name} PRIVATE bench_workloads)
endfunction()

glpick_add_benchmark(generate generate.c)
glpick_add_benchmark(scaling scaling.c)
if(GLPICK_RENDER)
  glpick_add_benchmark(hover hover.c readback.c)
  glpick_add_benchmark(gpu gpu.c frame_costs.c)
  foreach(target bench_hover bench_gpu)
    target_link_libraries(${target} PRIVATE glpick_headless)
  endforeach()
endif()

find_package(embree 3 QUIET)
if(embree_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS cpu/*.c)
  glpick_add_benchmark(cpu ${sources})
  target_link_libraries(bench_cpu PRIVATE embree)
  target_compile_definitions(bench_cpu PRIVATE GLPICK_PROGRAM="${PROJECT_BINARY_DIR}/glpick")
  # The code on Embree's side gets all that this processor has.
  set_source_files_properties(cpu/peer.c cpu/pose.c cpu/closest.c PROPERTIES
    COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
else()
  message(WARNING "Embree 3 was not found, so bench/cpu will not be built")
endif()
