# A GL context with no window, for the command line, the tests and the benchmarks.
add_library(glpick_headless STATIC EXCLUDE_FROM_ALL headless.c)
target_include_directories(glpick_headless PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(glpick_headless PRIVATE ${CMAKE_DL_LIBS})
