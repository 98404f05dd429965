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
